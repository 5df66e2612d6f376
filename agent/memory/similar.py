"""An entry's neighbours: approved ones through the index, the others through their vectors in SQL."""

from collections.abc import Sequence

from sqlalchemy import select

from agent.home import Home
from agent.memory.recall import Recalled
from agent.memory.vectors import meaning, vectors_of
from storage import memory
from storage.entries import Entry
from storage.tables import EntryRow

SIMILAR = 0.5
RECENT_UNAPPROVED = 2000  # older ones are still matched by their exact text


def approved(home: Home, entry: Entry) -> list[Recalled]:
    near = home.index.nearest([memory.collection(entry.domain_id, entry.kind)], meaning(entry), 12)
    scores = {item: score for item, score in near if score >= SIMILAR and item != entry.id}
    with home.db.read() as session:
        found = memory.load(session, scores)
    return [
        Recalled(found[item], score)
        for item, score in scores.items()
        if item in found and found[item].status == "approved"
    ]


def unapproved(home: Home, entries: Sequence[Entry]) -> list[list[Recalled]]:
    """For each entry, the pending, rejected and retired ones like it."""
    if not entries:
        return []
    recent = (
        select(EntryRow.number)
        .where(EntryRow.domain_id == entries[0].domain_id, EntryRow.status.in_(["pending", "rejected", "retired"]))
        .order_by(EntryRow.number.desc())
        .limit(RECENT_UNAPPROVED)
    )
    with home.db.read() as session:
        others = memory.where(session, EntryRow.number.in_(recent))
    if not others:
        return [[] for _ in entries]
    scores = home.embedder.many(list(map(meaning, entries))) @ vectors_of(home.db, home.embedder, others).T
    return [
        [Recalled(other, float(score)) for other, score in zip(others, row, strict=True) if score >= SIMILAR]
        for row in scores
    ]
