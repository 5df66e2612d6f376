"""A real Chromium for the browser tests. A missing one fails them: a skip would hide that they never ran."""

import shutil
from collections.abc import Iterator

import pytest
from playwright.sync_api import Browser, Page, expect, sync_playwright

from tests.browser.dashboard import Dashboard

expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def browser() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        # With no Chromium on PATH, the path is None and Playwright uses its own. The pages live for seconds, in which
        # optimising their scripts costs more than it gains.
        chromium = playwright.chromium.launch(
            executable_path=shutil.which("chromium-headless-shell") or shutil.which("chromium"),
            args=["--disable-background-networking", "--disable-gpu", "--js-flags=--no-turbofan --no-maglev"],
        )
        yield chromium
        chromium.close()


@pytest.fixture
def page(browser: Browser) -> Iterator[Page]:
    context = browser.new_context(viewport={"width": 1280, "height": 900}, reduced_motion="reduce")
    yield context.new_page()
    context.close()


@pytest.fixture
def dashboard(environment, tmp_path) -> Iterator[Dashboard]:
    served = Dashboard(tmp_path / "dashboard.log")
    yield served
    served.kill()
    assert "Traceback" not in served.log.read_text()
