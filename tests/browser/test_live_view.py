"""A run's page follows the run by a stream, and Streamlit reruns only for what it draws."""

import json
import os
import re
import signal
import time

import httpx
import pytest
from playwright.sync_api import expect

from agent.desk import Desk
from agent.runtime import ledger
from storage.claims import Claim
from tests import world
from tests.browser.dashboard import Dashboard, ask, button, fill, inspect, node, status
from tests.browser.relay import Relay
from tests.servers import until
from tests.site import Site
from tests.world import BUYER, CHIEF, FACTS

MARKUP = "</script><img src=/requested onerror=alert(1)> $5 to $7 <b>bold</b>\n\ndata: {}"
STREAM = b"GET /live/stream"
LOST = "The connection is lost"


@pytest.fixture
def elsewhere(dashboard, home):
    """The same data, opened by another process than the dashboard's."""
    with Desk(home) as desk:
        yield desk


@pytest.fixture
def relay(dashboard):
    link = Relay(dashboard.port)
    yield link
    link.close()


def answer(desk, run_id, node_id, text):
    with ledger.changing(desk._home, run_id, "tester") as change:
        change.run.node(node_id).finding = Claim(text=text, verified=True)


def held_in_second_wave(page, url, model):
    held = model.hold("solve", about=CHIEF)
    page.goto(url)
    run_id = ask(page)
    held.wait()
    expect(node(page, "n4")).to_have_attribute("data-status", "working")
    return run_id, held


def rerun_requests(page):
    """A list that grows with each message from the page to Streamlit. Call it before the page is opened."""
    sent = []
    page.on("websocket", lambda socket: socket.on("framesent", lambda frame: sent.append(frame)))
    return sent


def settle(page, sent):
    def quiet():
        before = len(sent)
        page.wait_for_timeout(1000)
        return len(sent) == before

    until(quiet, what="the reruns to end")
    sent.clear()


def panel(page):
    return page.get_by_role("region", name="The selected question")


def test_the_tree_status_and_inspector_follow_with_no_rerun_and_text_stays_text(dashboard, elsewhere, page, model):
    sent, requested = rerun_requests(page), []
    page.on("request", lambda request: requested.append(request.url))
    run_id, held = held_in_second_wave(page, dashboard.url, model)
    inspect(page, "n1")
    settle(page, sent)

    with ledger.changing(elsewhere._home, run_id, "tester") as change:
        change.run.node("n1").finding.text = MARKUP
        change.run.usage.searches = 17
    expect(node(page, "n1")).to_contain_text(MARKUP)
    expect(panel(page)).to_contain_text(MARKUP)
    expect(status(page)).to_contain_text("17 of")
    clock = page.locator("[data-clock]")
    for _ in range(2):
        expect(clock).not_to_have_text(clock.inner_text())
    assert sent == []
    assert [address for address in requested if "requested" in address] == []
    expect(page.locator("b:text-is('bold')")).to_have_count(0)

    held.release()
    expect(page.get_by_role("link", name=re.compile(r"Review \d+ proposals"))).to_be_visible()
    settle(page, sent)
    page.wait_for_timeout(2000)
    assert sent == []

    button(page, "Replay").click()
    expect(page.get_by_role("slider")).to_be_visible()
    settle(page, sent)
    for key in ("ArrowRight", "Home"):  # only a move pauses it, and it may still be at its start
        page.get_by_role("slider").press(key)
    page.locator(".md-play").click()
    expect(page.get_by_role("slider")).to_have_value("2")
    assert sent == []


def test_an_open_form_keeps_its_text_while_the_run_goes_on_and_ends(dashboard, elsewhere, page, model):
    run_id, held = held_in_second_wave(page, dashboard.url, model)
    inspect(page, "n4")
    button(page, "Add a child").click()
    field = page.get_by_label("A question to research under this one")
    field.press_sequentially("Who sits")
    elsewhere.runs.pause(run_id)
    expect(button(page, "Resume")).to_be_visible()
    page.keyboard.type(" on the")
    elsewhere.runs.resume(run_id)
    held.release()
    expect(page.locator(".md-answer")).to_contain_text(world.ANSWER)
    expect(button(page, "Remember this")).to_be_enabled()
    page.keyboard.type(" board?")
    expect(field).to_have_value("Who sits on the board?")
    button(page, "Add the question").click()
    expect(node(page, "n5")).to_contain_text("Who sits on the board?")


@pytest.mark.parametrize("what", [STREAM, b""], ids=["the stream", "every connection"])
def test_the_page_catches_up_after_a_lost_connection(relay, elsewhere, page, model, what):
    run_id, held = held_in_second_wave(page, relay.url, model)
    inspect(page, "n4")
    relay.cut(what)
    expect(page.get_by_text(LOST)).to_be_visible()
    held.release()
    until(lambda: elsewhere.runs.get(run_id).status == "done")
    expect(node(page, "n4")).to_have_attribute("data-status", "working")

    relay.mend()
    expect(node(page, "n4")).to_have_attribute("data-status", "answered")
    expect(status(page)).to_contain_text("Done")
    expect(panel(page)).to_contain_text(FACTS[CHIEF])
    expect(page.locator(".md-answer")).to_contain_text(world.ANSWER)
    expect(page.get_by_text(LOST)).to_have_count(0)


def test_open_streams_do_not_delay_a_stop_and_the_page_outlives_a_restart(dashboard, elsewhere, page, model):
    run_id, held = held_in_second_wave(page, dashboard.url, model)
    page.reload()  # so that the page's last run is a full one
    expect(panel(page)).to_contain_text(world.QUESTION)
    token = {"Authorization": f"Bearer {elsewhere.tokens.create('a script', 'viewer')[1]}"}
    with httpx.stream("GET", f"{dashboard.url}/api/v1/runs/{run_id}/events", headers=token, trust_env=False) as api:
        assert api.status_code == 200
        os.kill(dashboard.process._process.pid, signal.SIGTERM)
        until(lambda: dashboard.process.poll() is not None, 15, "the dashboard to stop")
    expect(page.get_by_text(LOST)).to_be_visible()
    answer(elsewhere, run_id, "n2", "Changed while it was down.")

    dashboard.start()
    expect(node(page, "n2")).to_contain_text("Changed while it was down.")
    held.release()
    expect(page.locator(".md-answer")).to_contain_text(world.ANSWER)
    model.forget()
    inspect(page, "n1")
    button(page, "Retry").click()
    until(lambda: model.calls("solve", about=BUYER))


def test_the_page_fits_a_phone(dashboard, page, model):
    page.set_viewport_size({"width": 390, "height": 800})
    held_in_second_wave(page, dashboard.url, model)
    assert page.locator("h1").bounding_box()["width"] > 300
    assert button(page, "Outline").evaluate("tab => tab.scrollHeight <= tab.clientHeight")
    for part in (button(page, "New question"), button(page, "Stop"), panel(page), page.locator(".mt-tree")):
        box = part.bounding_box()
        assert 0 <= box["x"] < box["x"] + box["width"] <= 390


def test_ten_tabs_on_ten_runs_share_one_stream_which_ends_with_them(relay, elsewhere, page, model):
    model.hold("plan")
    page.goto(relay.url)
    first = ask(page)
    tabs = {first: page}
    for number in range(9):
        run_id = elsewhere.runs.start(f"What does plant {number} make?").id
        tabs[run_id] = page.context.new_page()
        tabs[run_id].goto(f"{relay.url}/?run={run_id}")
        expect(panel(tabs[run_id])).to_contain_text(f"plant {number}")
    for run_id, tab in tabs.items():
        answer(elsewhere, run_id, "n0", f"News of {run_id}")
        expect(panel(tab)).to_contain_text(f"News of {run_id}")
    assert relay.count(STREAM) == 1

    for tab in list(tabs.values())[1:]:
        tab.goto("about:blank")
    # Headless Chromium hides no tab by itself.
    hide = """hidden => {
        Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
        document.dispatchEvent(new Event("visibilitychange"));
    }"""
    page.evaluate(hide, True)
    until(lambda: relay.count(STREAM) == 0, what="the stream to end")
    answer(elsewhere, first, "n0", "Said to a hidden tab")
    page.evaluate(hide, False)
    expect(panel(page)).to_contain_text("Said to a hidden tab")


def test_a_browser_without_shared_workers_follows_too_and_sees_the_run_deleted(dashboard, elsewhere, page, model):
    page.add_init_script("delete window.SharedWorker")
    run_id, held = held_in_second_wave(page, dashboard.url, model)
    held.release()
    expect(status(page)).to_contain_text("Done")
    elsewhere.archive.delete(run_id)
    expect(page.get_by_text("There is no such run")).to_be_visible()


def test_the_stream_sends_a_run_whole_and_then_only_what_changed(dashboard, elsewhere):
    run_id = elsewhere.runs.wait(elsewhere.runs.start(world.QUESTION).id).id
    with httpx.Client(base_url=f"{dashboard.url}/live", trust_env=False, timeout=60) as client:
        with client.stream("GET", "/stream", params={"run": run_id}) as reply:
            changes = (json.loads(line[5:]) for line in reply.iter_lines() if line.startswith("data:"))
            assert list(next(changes)["cards"]) == ["n0", "n1", "n2", "n3", "n4"]
            answer(elsewhere, run_id, "n2", MARKUP)
            assert {name: card["answer"] for name, card in next(changes)["cards"].items()} == {"n2": MARKUP}
            assert list(next(changes)["stamps"]) == ["n2"]
        refused = {
            "/stream": 400,
            "/stream?run=%00": 400,
            f"/runs/{run_id}/nodes/n99": 404,
            "/runs/r0/nodes/n0": 404,
            f"/runs/{run_id}/pictures/none": 404,
        }
        assert {path: client.get(path).status_code for path in refused} == refused


def test_a_download_and_a_full_disk_show_on_a_running_run(environment, monkeypatch, tmp_path, page):
    for name in ("OPENAI_BASE_URL", "OPENAI_API_KEY", "MEMENTO_MODEL"):
        monkeypatch.delenv(name)
    # The disk is full while a file exists. The dashboard's interpreter loads this as it starts.
    full = tmp_path / "full"
    (tmp_path / "sitecustomize.py").write_text(
        "import os, shutil\nusage = shutil.disk_usage\n"
        f"shutil.disk_usage = lambda at: usage(at)._replace(free=0) if os.path.exists({str(full)!r}) else usage(at)\n"
    )
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "models"))
    monkeypatch.setenv("HF_HUB_DISABLE_IMPLICIT_TOKEN", "1")
    # The embedder's download must stall too, as its failure would end the run.
    monkeypatch.setenv("HF_HUB_ETAG_TIMEOUT", "300")
    monkeypatch.setattr("tests.site._Handler.do_HEAD", lambda request: request.do_GET(), raising=False)
    monkeypatch.delenv("HF_HUB_OFFLINE", raising=False)
    sent = rerun_requests(page)
    with Site() as hub:
        monkeypatch.setenv("HF_ENDPOINT", hub.url)
        hub.routes = _Stalling()
        dashboard = Dashboard(tmp_path / "log", fresh=True)
        try:
            page.goto(dashboard.url)
            expect(button(page, "Download now")).to_be_visible()
            settle(page, sent)
            page.wait_for_timeout(2500)
            assert sent == []
            button(page, "Download now").click()
            expect(page.get_by_role("progressbar")).to_be_visible()
            ask(page)
            expect(page.get_by_role("progressbar", name="The built-in model")).to_be_visible()
            full.touch()
            expect(page.locator(".md-hindrance", has_text="disk")).to_be_visible()
            full.unlink()
            expect(page.locator(".md-hindrance", has_text="disk")).to_have_count(0)
        finally:
            dashboard.kill()


class _Stalling(dict):
    def get(self, *_):
        return lambda request: time.sleep(300)


def double_click(page, target, pause):
    """With a long pause, the second click meets a page that has answered the first."""
    target.hover()
    for count in (1, 2):
        page.mouse.down(click_count=count)
        page.mouse.up(click_count=count)
        page.wait_for_timeout(pause)


def click_again_on_a_slow_link(page, target, _):
    page.evaluate("window.lag = 600")
    target.click()
    page.wait_for_timeout(250)
    target.dispatch_event("click")
    page.wait_for_timeout(1000)
    page.evaluate("window.lag = 0")


@pytest.mark.parametrize(
    ("twice", "pause"),
    [(double_click, 20), (double_click, 400), (click_again_on_a_slow_link, 0)],
    ids=["quick", "leisurely", "impatient"],
)
def test_a_repeated_click_acts_once(dashboard, elsewhere, page, twice, pause):
    page.add_init_script("""
        const send = WebSocket.prototype.send;
        WebSocket.prototype.send = function (message) {
            const copy = message.slice();
            setTimeout(() => send.call(this, copy), window.lag ?? 0);
        };
    """)
    page.goto(dashboard.url)
    fill(page.get_by_label("Your question"), world.QUESTION)
    twice(page, button(page, "Research"), pause)
    expect(status(page)).to_contain_text("Done")
    (run,) = elsewhere.runs.summaries()

    def logged(words):
        return [event.text for event in elsewhere.runs.events(run.id) if event.text.startswith(words)]

    def acts_once(target, words):
        twice(page, target, pause)
        until(lambda: logged(words) and elsewhere.runs.get(run.id).status == "done")
        expect(status(page)).to_contain_text("Done")
        expect(button(page, "Stop")).to_have_count(0)
        assert len(logged(words)) == 1
        expect(page.get_by_test_id("stToast").filter(has_text="error")).to_have_count(0)

    button(page, "Steer").click()
    fill(page.get_by_role("textbox", name="A note for later steps"), "Prefer filings.")
    acts_once(button(page, "Leave the note"), "Left a note")
    inspect(page, "n2")
    acts_once(button(page, "Retry"), "Retried")
    acts_once(button(page, "Dig deeper"), "Asked to dig deeper")
    button(page, "Add a child").click()
    fill(page.get_by_label("A question to research under this one"), "Who sits on the board of Norvik Cells?")
    acts_once(button(page, "Add the question"), "Added a question")
    fill(page.get_by_label("A follow-up question"), world.RELATED_QUESTION)
    acts_once(page.get_by_test_id("stFormSubmitButton").get_by_role("button", name="Ask"), "Asked a follow-up")

    button(page, "Replay").click()
    page.get_by_role("slider").press("Home")
    double_click(page, page.get_by_role("button", name="Play", exact=True), pause)
    expect(page.get_by_role("slider")).to_have_value("2")
    assert len(elsewhere.runs.summaries()) == 1


def test_an_open_quote_stays_open_while_the_run_ends(dashboard, page, model):
    proposing = model.hold("propose")
    page.goto(dashboard.url)
    ask(page)
    proposing.wait()
    page.get_by_role("link", name="Citation 1").first.click()
    expect(page.get_by_role("dialog")).to_be_visible()

    proposing.release()
    expect(page.locator("a", has_text=re.compile(r"Review \d+ proposals"))).to_be_attached()
    page.wait_for_timeout(500)
    expect(page.get_by_role("dialog")).to_be_visible()
    page.keyboard.press("Escape")
    button(page, "Present").click()
    expect(button(page, "Exit")).to_be_visible()
    expect(page.get_by_role("dialog")).to_have_count(0)
