"""How two entries relate, and what is wrong with one. Pure functions of their text."""

import re
from collections.abc import Sequence

from agent.text import language
from agent.text.instructions import instructs
from agent.text.words import MONTHS, figures, name_terms, names, negated, spell_dates, stem, terms, unspaced, words
from storage.claims import Evidence
from storage.entries import Entry
from storage.memory import fingerprint

SAME_MEANING = 0.85

_OFFICES = {
    "chief executive": "ceo",
    "chief financial": "cfo",
    "chief operating": "coo",
    "chief technology": "cto",
}
_OFFICE = re.compile(rf"\b({'|'.join(_OFFICES)})( officer)?\b", re.IGNORECASE)
_TITLE = re.compile(r"\b(C[A-Z]{1,2}O|VP|President|Chair\w*|Director|Minister|Mayor|Head)\b")
_MONTH_TERMS = {stem(month) for month in MONTHS}
_DEPENDENT_START = re.compile(
    r"\W*(it|its|he|she|his|her|they|their|this|that|these|those|yes|no|both|according to the (\w+ )?sources?)\b",
    re.IGNORECASE,
)
_VAGUE = re.compile(
    r"\b(it|he|she|they|(the|this|that) (company|firm|group|business|startup|plant|deal|product|film|band|person"
    r"|former|latter|above|same|two (companies|firms|sides|parties))\b"
    r"(?! (that|which|who|of|for|in|at|with|(?-i:[A-Z]))))\b",
    re.IGNORECASE,
)
_UNSPACED_DEPENDENT = re.compile("它|他|她|其|该|該|这|這|此|是的|それ|その|これ|この|彼|同社|はい")
_ONE_OF_SEVERAL = re.compile(r"\b(?<!is )(?<!was )(an?|one of|also|ein|eine|einen|auch|un|una|también)\b")
_AND = re.compile(r" (?:and|und|y|et|e|och) ")
_SOME = re.compile(r"\b(includ\w+|among|such as|some|both|unter anderem|darunter|entre|parmi|notamment)\b", re.I)
_EXHAUSTS = re.compile(r":|\b(are|were|sind|waren|son|eran|sont|sono|são|zijn|är)\b")
_ADDRESSES_READER = re.compile(
    r"\byou (must|should|will|need to|have to)\b|^\W*(always|never|do not|please)\b", re.IGNORECASE
)


def duplicates(new: Entry, old: Entry, similarity: float) -> bool:
    """Whether `new` says nothing beyond `old`. A difference in a number, a name or a negation always counts."""
    if fingerprint(new.text) == fingerprint(old.text):
        return True
    if similarity < SAME_MEANING or new.kind == "case" or figures(new.text) != figures(old.text):
        return False
    own, theirs = terms(_plain(new.text)), terms(_plain(old.text))
    named = name_terms(_plain(new.text)) | name_terms(_plain(old.text))
    if negated(new.text) != negated(old.text) or named & (own ^ theirs):
        return False
    if new.kind != "fact" or {item.key for item in new.evidence} & {item.key for item in old.evidence}:
        return True
    # "Rose" and "fell" embed alike, and so do "A bought B" and "B bought A".
    return own <= theirs and not _roles_swapped(new.text, old.text)


def contradicts(new: Entry, old: Entry) -> bool:
    """Whether two facts say the same kind of thing about one subject, with another value or polarity."""
    if new.kind != "fact" or old.kind != "fact":
        return False
    (said, named, numbers), (old_said, old_named, old_numbers) = _frame(new.text), _frame(old.text)
    shared = said & old_said
    if not shared or len(shared) < 0.6 * min(len(said), len(old_said)) or _titles(new.text) != _titles(old.text):
        return False
    only_new, only_old = _unmatched(named, old_named), _unmatched(old_named, named)
    if named and old_named and len(only_new) == len(named):
        return False  # about different things
    if not _titles(new.text) and only_new[:1] == named[:1] != [] and only_old[:1] == old_named[:1] != []:
        return False  # each has a subject of its own
    if negated(new.text) != negated(old.text):
        return not (only_new and only_old)
    if only_new and only_old:
        if not _titles(new.text) and _ONE_OF_SEVERAL.search(new.text) and _ONE_OF_SEVERAL.search(old.text):
            return False  # a plant here, and a plant there
        return not (numbers - old_numbers and old_numbers - numbers) or bool(_titles(new.text))
    years, old_years = _years(numbers), _years(old_numbers)
    if years and old_years and years != old_years and numbers - years and old_numbers - old_years:
        return bool(numbers - years == old_numbers - old_years)  # else: one measure in two periods
    return bool(numbers - old_numbers and old_numbers - numbers) or (
        said == old_said and _roles_swapped(new.text, old.text)
    )


def added(text: str, other: str) -> str:
    """A figure or a name that only the first text has. German gives every noun a capital, so there it is a figure."""
    if new := figures(text) - figures(other):
        return min(new)
    known, named = terms(_plain(other)), names(_plain(text)) if language.detect(text) != "de" else []
    proper = (name for name in named if " " in name or not text.startswith(name))
    return next((name for name in proper if terms(name.split()[0]) - known), "")


def differ_in_a_figure(text: str, other: str) -> bool:
    """Each has one that the other lacks, and not for being about another year."""
    own, theirs = figures(text), figures(other)
    return bool(own - theirs and theirs - own) and not are_for_other_years(text, other)


def are_for_other_years(text: str, other: str) -> bool:
    """Whether each gives a figure for a year of its own."""
    own, theirs = figures(text), figures(other)
    years, their_years = _years(own), _years(theirs)
    return len(years) == len(their_years) == 1 and years != their_years and bool(own - years and theirs - their_years)


def lists_only_some(text: str, evidence: Sequence[Evidence]) -> bool:
    """Whether it gives a list as complete, though a quote lists more, or its items are only some rows of a table."""
    opening = _EXHAUSTS.search(text)
    own = _listed(text[opening.end() :]) if opening and not _SOME.search(text) else []
    if len(own) < 2:
        return False
    rows = [item.row for item in evidence if item.row and item.row.number]
    longer = (_listed(item.quote) for item in evidence)
    return 1 < len(rows) < rows[0].of or any(set(own) < set(theirs) for theirs in longer)


def _listed(text: str) -> list[str]:
    """The names of its longest enumeration, one for each item."""
    lists = (_AND.sub(",", clause).split(",") for clause in re.split("[;:]", text) if _AND.search(clause))
    named = ([own[0 if at else -1] for at, item in enumerate(items) if (own := names(item))] for items in lists)
    return max(named, key=len, default=[])


def stands_alone(text: str) -> bool:
    """A whole statement whose subject is named before any "it" or "the company"."""
    if unspaced(text) and len(said := words(text)) > 2 * len(text.split()):
        is_a_sentence = len(said) >= 8 and not text.rstrip().endswith(("?", "？"))
        return is_a_sentence and not _UNSPACED_DEPENDENT.match(text.lstrip())
    vague = _VAGUE.search(text)
    before = text[: vague.start()] if vague else text
    named_first = not vague or any(
        " " in name or not before.startswith(name) or name.isupper() for name in names(before)
    )
    if vague and vague[0].lower() in ("it", "he", "she", "they"):
        named_first = bool(names(before))
    states = len(text.split()) >= 4 and len(terms(text)) >= 3 and bool(terms(text) - name_terms(_plain(text)))
    return states and named_first and not _DEPENDENT_START.match(text) and not text.rstrip().endswith("?")


def reads_as_instruction(entry: Entry) -> bool:
    """Rules are advice by nature, so only a fact is suspect for addressing its reader."""
    texts = [entry.text, *(item.quote for item in entry.evidence)]
    return any(map(instructs, texts)) or (entry.kind == "fact" and bool(_ADDRESSES_READER.search(entry.text)))


def _plain(text: str) -> str:
    """With job titles in one spelling and in lower case: they are what is said, not who it is said of."""
    text = _OFFICE.sub(lambda office: _OFFICES[office[1].lower()], spell_dates(text))
    return _TITLE.sub(lambda title: title[0].lower(), text)


def _titles(text: str) -> set[str]:
    return {word for word in terms(_plain(text)) if re.fullmatch(r"c[efotim]{1,2}o", word)}


def _frame(text: str) -> tuple[set[str], list[set[str]], set[str]]:
    """What is said, of which names, with which numbers."""
    text = _plain(text)
    numbers = figures(text) | (name_terms(text) & _MONTH_TERMS)
    named = [own for name in names(text) if (own := terms(name) - _MONTH_TERMS)]
    said = {term for term in terms(text) - name_terms(text) if not term[0].isdigit()} - {stem(n) for n in numbers}
    return said, named, numbers


def _unmatched(named: list[set[str]], others: list[set[str]]) -> list[set[str]]:
    return [name for name in named if not any(name <= other or other <= name for other in others)]


def _years(numbers: set[str]) -> set[str]:
    return {number for number in numbers if re.fullmatch(r"(1[5-9]|20)\d\d", number)}


def _roles_swapped(text: str, other: str) -> bool:
    own, theirs = _frame(text)[1], _frame(other)[1]
    reordered = [name for name in own if name in theirs] != [name for name in theirs if name in own]
    passive = (" by " in text) != (" by " in other)
    symmetric = bool(_titles(text)) or " of " in f"{text} {other}"  # "Ann is CEO of Acme", "Acme's CEO is Ann"
    return reordered and not passive and not symmetric
