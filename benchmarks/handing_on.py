"""A grid from the filings and a briefing on the sample market, on the model that the environment names.

python -m benchmarks.handing_on grid DATA HOME
python -m benchmarks.handing_on briefing HOME

HOME keeps the library and the run, whose exports are written there too.
"""

import re
import sys
from collections import Counter
from pathlib import Path

from agent.desk import Desk
from agent.evidence.quantities import values

COLUMNS = ["Headquarters city", "Chief executive", "Total revenue in the latest annual report [number]"]
# Model-labelled, from the filings. Revenue is in millions of dollars.
KEY = {
    "Boeing": ("Arlington", "Calhoun", 66_608),
    "3M": (r"(St\.?|Saint) Paul", "Roman", 34_229),
    "Best Buy": ("Richfield", "Barry", 46_298),
    "Pfizer": ("New York", "Bourla", 81_288),
    "Adobe": ("San Jose", "Narayen", 17_606),
}
REQUEST = (
    "Write a briefing on the salt battery market in Orvania, with a table of the makers, the main risks,"
    " and a recommendation on whom to buy from."
)


def is_right(text: str, wanted: str | int) -> bool:
    if isinstance(wanted, str):
        return bool(re.search(wanted, text, re.IGNORECASE))
    figure = values.figure(text)
    return bool(figure and "USD" in figure.kind and abs(figure.number / 1e6 - wanted) <= 0.002 * wanted)


def grid(desk: Desk, data: Path) -> str:
    pdfs = sorted((data / "filings" / "pdfs").glob("*.pdf"))
    if desk.library.count() < len(pdfs):
        desk.library.add(pdfs)
    desk._home.index.sync()
    run = desk.runs.wait(desk.runs.start("Five companies", depth="quick", rows=list(KEY), columns=COLUMNS).id)
    counted = Counter()
    for row in run.report.grid.rows:
        for cell, wanted in zip(row.cells, KEY[row.name], strict=True):
            outcome = cell.lack if not cell.claim else "right" if is_right(cell.claim.text, wanted) else "wrong"
            counted[outcome, cell.claim and cell.claim.verdict] += 1
            print(row.name, outcome, cell.claim and (cell.claim.text, cell.claim.verdict, cell.claim.doubt))
    print(dict(counted))
    return run.id


def briefing(desk: Desk) -> str:
    desk.install_sample()
    started = desk.runs.start(REQUEST, depth="quick", domain="sample", form="briefing", audience="a purchasing manager")
    run = desk.runs.wait(started.id)
    print(desk.reports.export(run, "md").decode())
    return run.id


if __name__ == "__main__":
    home = Path(sys.argv[-1])
    with Desk(home) as opened:
        done = opened.runs.get(grid(opened, Path(sys.argv[2])) if sys.argv[1] == "grid" else briefing(opened))
        print(done.profile.model, done.strategy, done.usage)
        for form in ("docx", "pdf", "xlsx", "html"):
            (home / f"{sys.argv[1]}.{form}").write_bytes(opened.reports.export(done, form))
