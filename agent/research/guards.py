"""The code, not the prompt, keeps repeats and headless questions out of the tree."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from agent.research.tree import Draft
from agent.text.clean import one_line, shorten
from agent.text.words import MONTHS, figures, name_terms, names, overlap, terms
from storage.records import Evidence, Run

_POINTS_OUTSIDE = re.compile(
    r"\b(it|its|he|she|his|her|they|their|them|this|these|the (company|firm|person|film|movie|city|country))\b",
    re.IGNORECASE,
)
_ASKS_FOR = re.compile(r"\b(when|where|why|how)\b", re.IGNORECASE)


def admit(run: Run, drafts: Iterable[Draft], limit: int) -> list[Draft]:
    """The drafts worth a node."""
    root = run.node(run.focus).question
    asked = [node.question for node in run.nodes]
    kept: list[Draft] = []
    for draft in drafts:
        question = shorten(draft.question, 600)
        if not terms(question) or lost_subject(question, root):
            continue
        if not any(repeats(question, other) for other in asked):
            asked.append(question)
            query = one_line(draft.query)
            kept.append(replace(draft, question=question, query=query if terms(query) else question))
    return kept[:limit]


def repeats(question: str, other: str) -> bool:
    own, theirs = _gist(question), _gist(other)
    differing, named = own ^ theirs, name_terms(question) | name_terms(other)
    if differing & named or figures(question) != figures(other):
        return False
    # Without the names, or a long title would make "Who directed it?" a repeat of "Where was its director born?".
    return len(differing) <= 0.2 * len((own | theirs) - named)


def _gist(question: str) -> set[str]:
    return terms(question) | {word.lower() for word in _ASKS_FOR.findall(question)}


def lost_subject(question: str, root: str) -> bool:
    """ "Which film was released later?", asked under a question that names the films."""
    subjects = name_terms(root)
    if not subjects or names(question) or terms(question) & subjects:
        return False
    return len(terms(question)) < 4 and (overlap(question, root) > 0.6 or bool(_POINTS_OUTSIDE.search(question)))


def leads(run: Run, evidence: Sequence[Evidence], limit: int) -> list[str]:
    """Names in the evidence that no question has asked about, in the order of the evidence."""
    covered = [terms(f"{node.question} {node.query}") for node in run.nodes]
    found: list[str] = []
    for item in evidence:
        for name in names(item.quote):
            own = terms(name)
            doubtful = name.lower() in MONTHS or (" " not in name and item.quote.startswith(name))
            if own and not doubtful and not any(own <= known for known in covered):
                covered.append(own)
                found.append(name)
    return found[:limit]
