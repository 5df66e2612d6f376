"""The real dashboard in a process of its own, and the moves that browser tests share."""

from contextlib import suppress
from pathlib import Path

from playwright.sync_api import TimeoutError as BrowserTimeoutError
from playwright.sync_api import expect

from deploy.services import free_port, listening
from tests import world
from tests.forked import Command
from tests.servers import until


class Dashboard:
    def __init__(self, log: Path, *, fresh=False):
        self.port = free_port()
        self.url, self.log = f"http://127.0.0.1:{self.port}", log
        self._fresh = fresh
        self.start()

    def start(self):
        self.process = Command(["serve", "--port", str(self.port)], self.log, self.log, fresh=self._fresh)
        until(self._listening, what="the dashboard")

    def kill(self):
        self.process.kill()

    def _listening(self):
        assert self.process.poll() is None, self.log.read_text()
        return listening(self.port)


def button(scope, name):
    return scope.get_by_role("button", name=name)


def textbox(scope, name):
    """By role, because Streamlit keeps a field that it has replaced in the page for a moment, hidden."""
    return scope.get_by_role("textbox", name=name, exact=True)


def go_to(page, name):
    page.get_by_role("link", name=name).first.click()


def only(field):
    """A field that has moved is on the page twice, until Streamlit has drawn the rest."""
    expect(field).to_have_count(1, timeout=30_000)
    return field


def fill(field, text):
    only(field).fill(text)
    field.blur()


def choose(page, field, option):
    """A scroll closes the list, and a page that is still being laid out scrolls, so the list may need opening again."""
    wanted = page.get_by_role("option", name=option, exact=True)
    for _ in range(3):
        only(field).scroll_into_view_if_needed()
        page.evaluate("new Promise(requestAnimationFrame)")
        field.click()
        with suppress(BrowserTimeoutError):
            return wanted.click(timeout=8000)
    raise AssertionError(f"The list does not offer {option}.")


def ask(page, question=world.QUESTION):
    fill(page.get_by_label("Your question"), question)
    button(page, "Research").click()
    expect(node(page, "n0")).to_be_visible()
    return page.url.rpartition("run=")[2]


def node(page, node_id):
    return page.locator(f'[data-node="{node_id}"]')


def inspect(page, node_id):
    button(page, "Fit the whole tree").click()
    node(page, node_id).click()
    inspector = page.locator(f'[data-inspecting="{node_id}"]')
    expect(inspector).to_be_visible()
    return inspector


def status(page):
    return page.locator("div.md-status")


def card(page, entry_id):
    return page.locator(f".st-key-card-{entry_id}")
