"""What the page benchmarks share: a served dashboard, Chromium and a stopwatch."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from agent.tools.browser import installed


@contextmanager
def dashboard_page(home: Path, *, builtin: bool = False) -> Iterator[tuple[Page, str]]:
    from tests.browser.dashboard import Dashboard

    os.environ["MEMENTO_HOME"] = str(home)
    if not builtin:
        # With a server named, the built-in model is not started. A benchmark that needs replies sets its own.
        os.environ.setdefault("OPENAI_BASE_URL", "http://127.0.0.1:9/v1")
        os.environ.setdefault("MEMENTO_MODEL", "unused")
    served = Dashboard(home / "dashboard.log", fresh=True)
    try:
        with sync_playwright() as playwright:
            chromium = playwright.chromium.launch(executable_path=installed())
            yield chromium.new_page(viewport={"width": 1280, "height": 900}), served.url
    finally:
        served.kill()


def appears(page: Page, selector: str, text: str = "") -> None:
    """Checks on every frame: Playwright's own waits back off, which would round the timings up."""
    found = "([selector, text]) => [...document.querySelectorAll(selector)].some((e) => e.textContent.includes(text))"
    page.wait_for_function(found, arg=[selector, text], timeout=120_000)


def seconds(action: Callable[[], object]) -> float:
    started = time.perf_counter()
    action()
    return time.perf_counter() - started
