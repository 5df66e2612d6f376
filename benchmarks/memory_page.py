"""How long the Memory page takes to open and to search, with 500 and with 55,000 approved entries."""

import random
import tempfile
from functools import partial
from pathlib import Path
from statistics import median

from playwright.sync_api import Page

from agent.desk import Desk
from benchmarks.browser import appears, dashboard_page, seconds

TRIES = 9
GOODS = ("cells", "cables", "ferries", "salt", "pumps", "timber", "turbines", "glass", "software", "steel")
TOWNS = ("Oslo", "Lyon", "Porto", "Gdansk", "Turin", "Leeds", "Graz", "Cork", "Malmo", "Ghent")


def fill(home: Path, size: int) -> None:
    pick = random.Random(1)
    rows = [
        f"Firm{number} sold {pick.randint(2, 900)} tonnes of {pick.choice(GOODS)} in {pick.choice(TOWNS)}."
        for number in range(size)
    ]
    with Desk(home) as desk:
        added, _ = desk.memory_files.load("rows.csv", "\n".join(["text", *rows]).encode())
        desk.memory.approve([entry.id for entry in added])
        desk.library.upload([("note.txt", b"A note, so that the dashboard opens on this domain.")])


def open_page(page: Page, url: str) -> None:
    page.goto(f"{url}/memory")
    appears(page, ".md-list li")
    appears(page, "[data-entry]")


def search(page: Page, text: str, expected: str) -> None:
    page.get_by_label("Search").fill(text)
    page.keyboard.press("Enter")
    appears(page, ".md-list li:first-child", expected)


def measure(size: int) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        fill(Path(folder), size)
        with dashboard_page(Path(folder)) as (page, url):
            times = {"open": [seconds(partial(open_page, page, url)) for _ in range(TRIES + 1)]}
            times["rare word"] = [seconds(partial(search, page, f"Firm{n}", f"Firm{n} ")) for n in range(TRIES + 1)]
            times["common word"] = [seconds(partial(search, page, f"sold {town}", town)) for town in TOWNS]
            page.get_by_role("radio", name="Meaning").click()
            times["meaning"] = [seconds(partial(search, page, f"who trades {good}", good)) for good in GOODS]
    return {name: median(taken[1:]) for name, taken in times.items()}  # the first try warms up


if __name__ == "__main__":
    small, large = measure(500), measure(55_000)
    for name in small:
        print(f"{name:12} {small[name]:.2f} s  {large[name]:.2f} s  x{large[name] / small[name]:.2f}")
