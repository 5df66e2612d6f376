"""Whether remembered facts can spare a search, and where they stand among the sentences that one has found."""

from collections.abc import Sequence

from agent.evidence.sheet import unique
from agent.memory.recall import may_answer
from agent.research import rank
from agent.research.tools.calculate import amounts
from agent.research.work import Work
from agent.text.words import figures, name_terms, terms
from storage.claims import Evidence
from storage.entries import Entry

RIVALS = 4  # of the sentences found
REWORDED = 7.5  # the reranker's score, which most rewordings of a fact's question reach and few other questions


def answering(work: Work, question: str, facts: Sequence[Entry]) -> list[Entry]:
    """Those worth putting to the model before any search: by their words, or else by their meaning."""
    if by_words := [fact for fact in facts if may_answer(fact, question)]:
        return by_words
    # The reranker does not tell one year or line of accounts from another, so it judges only facts without amounts.
    subject = name_terms(question) | figures(question)
    links = [f for f in facts if subject and subject <= terms(f.text) | figures(f.text) and not amounts(f.text)]
    scores = work.services.reranker.scores(question, [fact.text for fact in links])
    return [fact for fact, score in zip(links, scores, strict=True) if score >= REWORDED]


def beside(work: Work, question: str, facts: Sequence[Entry], found: Sequence[Evidence]) -> list[Evidence]:
    """A fact that is merely near comes last, where it gets only the room that is left, unless it is the best of all."""
    leading = [fact for fact in facts if fact.pinned or (may_answer(fact, question) and not work.node.afresh)]
    # A tiny model answers from whatever it sees, even a fact that was found for another question.
    is_misled = work.strategy.bare_prompts or work.strategy.focused
    near = work.quotes_of(f for f in facts if f not in leading and not (is_misled and f.question))
    best = rank.rerank(question, [*found[:RIVALS], *near], work.services)[:1] if near and found else []
    return unique([*work.quotes_of(leading), *(item for item in best if item.entry), *found, *near])
