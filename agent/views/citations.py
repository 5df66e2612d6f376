"""A report's numbered citations."""

from urllib.parse import quote, urlsplit

from agent.research.sheet import unique
from agent.text.phrases import phrases
from storage.records import Claim, Evidence, Report


class Citations:
    def __init__(self, report: Report) -> None:
        claims = [*report.claims, *filter(None, [report.answer])]
        self.evidence = unique(item for claim in claims for item in claim.evidence)
        self._numbers = {item.key: number for number, item in enumerate(self.evidence, 1)}
        self.words = phrases(report.language)

    def of(self, claim: Claim) -> list[int]:
        return sorted({self._numbers[item.key] for item in claim.evidence})

    def credit(self, item: Evidence) -> str:
        return credit(item, self.words["analyst"], self.words["undated"])


def credit(item: Evidence, analyst: str = "The analyst's word", undated: str = "undated") -> str:
    """Where a quote is from, in one line."""
    if item.kind == "analyst":
        return analyst
    return " · ".join(filter(None, [item.title, item.place, str(item.published or undated)]))


def link(url: str) -> str:
    """The address, fit to link to, if it is a web page."""
    try:
        on_web = urlsplit(url).scheme in ("http", "https")
    except ValueError:
        on_web = False
    return quote(url, safe=":/?#@!&+,;=%~") if on_web else ""
