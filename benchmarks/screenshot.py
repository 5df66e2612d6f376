"""Take the README's picture: an example question, asked in Chromium and answered by the built-in model.

python -m benchmarks.screenshot
"""

import tempfile
from pathlib import Path

from playwright.sync_api import expect

from agent import sample
from benchmarks.browser import dashboard_page
from tests.browser.dashboard import ask, button, inspect

with tempfile.TemporaryDirectory() as home, dashboard_page(Path(home), builtin=True) as (page, url):
    page.set_default_timeout(600_000)
    page.goto(url)
    ask(page, sample.questions()[2])
    expect(button(page, "Review")).to_be_visible(timeout=900_000)
    inspect(page, "n2")
    page.mouse.move(0, 0)
    page.wait_for_timeout(1000)
    page.screenshot(path="docs/screenshot.png")
