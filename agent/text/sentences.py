"""Sentences as offsets, so that a quote is a slice of its source."""

import re
from collections.abc import Iterator
from itertools import pairwise

LONGEST = 480

# A line break ends a sentence unless it only wraps one: plain-text files and PDFs wrap their paragraphs.
_BREAK = re.compile(
    r"(?<=[.!?])[\"'”’)\]]*(?P<space>\s+)(?=[\"'“‘(\[*_]*[^\W_a-zà-ÿ])"
    r"|(?<=[。！？])"
    r"|\n\s*\n|\n(?=[ \t]*(?:[-*•|#>]|\d+[.)] ))|(?<=\|)[ \t]*\n"
)
_ABBREVIATION = re.compile(
    r"(?:\b(?:Mr|Mrs|Ms|Dr|Prof|St|Sr|Jr|Gen|Col|Lt|Capt|Rev|Hon|Sen|Gov|No|Nr|Mt|Ft|vs?|ca?|approx|bzw|Fig"
    r"|Jan|Feb|Mar|Apr|Aug|Sept?|Oct|Nov|Dec)|\b[A-Z]|\b\w\.\w|(?:^|\n)\d+)\.$"
)
_SHORT_LINE = re.compile(r"^(?:#.*|.{1,44})\n", re.MULTILINE)


def sentences(text: str, start: int = 0, end: int | None = None) -> list[tuple[int, int]]:
    end = len(text) if end is None else end
    cuts = {start, end}
    for found in _BREAK.finditer(text, start, end):
        if found["space"] is None:
            cuts.add(found.end())
        elif "\n\n" in found["space"] or not _ABBREVIATION.search(text[max(0, found.start() - 8) : found.start()]):
            line_start = text.rfind("\n", max(0, found.start() - LONGEST), found.start()) + 1
            if "\n" in found["space"] or not text.startswith("|", line_start):  # a table row stays whole
                cuts.add(found.end())
    cuts.update(line.end() for line in _SHORT_LINE.finditer(text, start, end - 1) if not text[line.end()].islower())
    ordered = sorted(cuts)
    return [span for first, last in pairwise(ordered) for span in _pieces(text, first, last)]


def _pieces(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """A span without its outer white space, in parts no longer than `LONGEST`."""
    while start < end:
        stop = end
        if end - start > LONGEST:
            gaps = (text.rfind(gap, start + LONGEST // 3, start + LONGEST) for gap in ("\n", "; ", ", ", " "))
            stop = next((gap + 1 for gap in gaps if gap > 0), start + LONGEST)
        piece = text[start:stop]
        if any(char.isalnum() for char in piece):
            yield start + len(piece) - len(piece.lstrip()), start + len(piece.rstrip())
        start = stop
