"""Telling that one source is a near-identical copy of another, such as a syndicated story."""

from functools import lru_cache

from agent.text.sentences import sentences
from agent.text.words import words

LONGEST_COMPARED = 50_000
SHARED = 0.8


def is_copy(text: str, original: str) -> bool:
    """Nearly all of it is in the original, and what is not is no rewording: a changed figure makes another source."""
    if max(len(text), len(original)) > LONGEST_COMPARED:
        return text == original
    own, theirs = _said(text), _said(original)
    if not own or sum(map(len, own & theirs)) < SHARED * sum(map(len, own)):
        return False
    return not any(len(set(new) & set(old)) >= 0.6 * len(set(new)) for new in own - theirs for old in theirs - own)


@lru_cache(maxsize=2048)
def _said(text: str) -> frozenset[tuple[str, ...]]:
    return frozenset(tuple(words(text[start:end])) for start, end in sentences(text))
