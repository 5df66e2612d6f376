"""From the command until Chromium shows a field to type in: the dashboard, against an empty Streamlit app.

python -m benchmarks.start_up
"""

import os
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, sync_playwright

from agent.tools.browser import installed
from benchmarks.browser import appears
from tests.servers import ModelServer, until

TRIES = 5
BIN = Path(sys.executable).parent


def listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def seconds(browser: Browser, command: list[str], folder: str) -> float:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    page, started = browser.new_context().new_page(), time.perf_counter()
    with subprocess.Popen(
        [*command, str(port)], cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as app:
        try:
            until(lambda: listening(port))
            page.goto(f"http://127.0.0.1:{port}")
            appears(page, "textarea")
            return time.perf_counter() - started
        finally:
            app.kill()
            page.context.close()


with tempfile.TemporaryDirectory() as folder, ModelServer() as model, sync_playwright() as playwright:
    os.environ.update(MEMENTO_HOME=f"{folder}/home", OPENAI_BASE_URL=model.url)
    Path(folder, "empty.py").write_text("import streamlit as st\nst.text_area('Question')\n")
    quiet = ["--server.headless=true", "--server.address=127.0.0.1", "--browser.gatherUsageStats=false"]
    commands = {
        "empty app": [str(BIN / "streamlit"), "run", "empty.py", *quiet, "--server.port"],
        "dashboard": [str(BIN / "memento"), "serve", "--port"],
    }
    chromium = playwright.chromium.launch(executable_path=installed())
    rounds = [
        {name: seconds(chromium, command, folder) for name, command in commands.items()} for _ in range(TRIES + 1)
    ]
empty, dashboard = (median(times[name] for times in rounds[1:]) for name in commands)
print(f"empty app {empty:.2f} s, dashboard {dashboard:.2f} s: {dashboard / empty:.2f} times")
print(f"the first start, which makes the data folder: {rounds[0]['dashboard']:.2f} s")
