"""What changed between two texts, word by word."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher


def word_diff(old: str, new: str) -> Iterator[tuple[str, str]]:
    """Pieces of text, each with its HTML element: span (kept), del or ins."""
    before, after = (re.findall(r"\s*(?:\w+|[^\w\s])", text) for text in (old, new))
    for change, start, end, new_start, new_end in SequenceMatcher(None, before, after).get_opcodes():
        if end > start:
            yield "span" if change == "equal" else "del", "".join(before[start:end])
        if change != "equal" and new_end > new_start:
            yield "ins", "".join(after[new_start:new_end])
