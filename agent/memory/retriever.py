"""Which retriever picks the cases. Cosine serves until Q predicts held-back rewards clearly better."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from pydantic import BaseModel
from sqlalchemy import exists, or_, select

from agent.home import Home
from storage import drafts
from storage.tables import EntryRow, FeedbackRow, RetrieverRow

if TYPE_CHECKING:
    from agent.memory.q_function import QFunction

LEAST_HELD_BACK = 10
MOST_FEEDBACK = 2000


class Standing(BaseModel):
    embedder: str = ""
    seen: dict[str, bool] = {}  # the reward of each run
    held_back: int = 0
    # The chance that a pair from a success outranks one from a failure. None until both have been held back.
    q_score: float | None = None
    cosine_score: float | None = None
    uses_q: bool = False


@dataclass(frozen=True)
class Retriever:
    standing: Standing
    q: "QFunction | None" = None


def is_held_back(run_id: str) -> bool:
    return zlib.crc32(run_id.encode()) % 4 == 0


def current(home: Home, domain_id: int, draft: str = "") -> Retriever:
    """Brought up to date with the feedback. A training run's counts outside its draft once its case is approved."""
    approved = exists().where(EntryRow.id == FeedbackRow.own_case, EntryRow.status == "approved")
    counts = or_(FeedbackRow.experiment.is_(None), FeedbackRow.experiment == draft, approved)
    latest = select(FeedbackRow).where(FeedbackRow.domain_id == domain_id, counts).order_by(FeedbackRow.number.desc())
    scope = f"{domain_id}{draft}"
    with home.db.read() as session:
        feedback = session.scalars(latest.limit(MOST_FEEDBACK)).all()[::-1]
        row = session.get(RetrieverRow, scope)
    if not feedback:
        return Retriever(Standing())
    from agent.memory.q_function import QFunction

    seen = {item.run_id: item.reward for item in feedback}
    standing = Standing.model_validate_json(row.body) if row else Standing()
    # A reward that was changed or taken back cannot be unlearnt, so Q starts again.
    sound = standing.seen.items() <= seen.items() or len(seen) == MOST_FEEDBACK
    if row and sound and standing.embedder == home.embedder.name:
        q = QFunction.from_bytes(row.weights)
    else:
        q, standing = QFunction.fresh(len(home.embedder.one(feedback[0].question))), Standing()
    if standing.seen != seen:
        standing = _learn(home, q, feedback, standing)
        with home.db.write() as session:
            session.merge(RetrieverRow(scope=scope, body=standing.model_dump_json(), weights=q.to_bytes()))
    return Retriever(standing, q)


def _learn(home: Home, q: "QFunction", feedback: Sequence[FeedbackRow], before: Standing) -> Standing:
    from agent.memory import q_training
    from agent.memory.vectors import vectors_of

    with home.db.read() as session:
        cases = drafts.load(session, (case for item in feedback for case in item.cases.split()))
    vectors = dict(zip(cases, vectors_of(home.db, home.embedder, list(cases.values())), strict=True))
    questions = home.embedder.many([item.question for item in feedback])
    learnt: list[q_training.Outcome] = []
    fresh: list[q_training.Outcome] = []
    held: list[q_training.Outcome] = []
    for item, question in zip(feedback, questions, strict=True):
        if given := [vectors[case] for case in item.cases.split() if case in vectors]:
            group = held if is_held_back(item.run_id) else learnt if item.run_id in before.seen else fresh
            group.append(q_training.Outcome(question, given, item.reward))
    q_training.train(q, learnt, fresh)
    seen = {item.run_id: item.reward for item in feedback}
    standing = Standing(embedder=home.embedder.name, seen=seen, held_back=len(held))
    if len({outcome.reward for outcome in held}) == 2:
        standing.q_score, standing.cosine_score, clear = q_training.contest(q, held)
        standing.uses_q = clear and len(held) >= LEAST_HELD_BACK
    return standing
