"""Finding approved entries for a question. The index suggests; SQL has the last word."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import TYPE_CHECKING, Literal, Self

from agent.evidence.support import doubt
from agent.index.stores import Stores
from agent.memory import draft, retriever
from agent.sources import filters
from agent.text.words import covers
from storage import drafts, entry_search, memory
from storage.entries import Entry, Kind
from storage.records import Exclusion, Run, Scope

if TYPE_CHECKING:
    from agent.memory.q_function import QFunction

# A fact must be about the question. A rule is general and so looks like no question: the nearest ones serve.
FACT_SIMILARITY = 0.35
PER_KIND: dict[Kind, int] = {"fact": 5, "craft": 3, "decomposition": 3, "web_action": 3, "insight": 3, "case": 4}
CASES_RANKED_BY_Q = 32
NO_MEMORY = 0  # no domain has this id
_ASKS_FOR = re.compile(r"^(?:when|where|why|who)\b")


@dataclass(frozen=True)
class View:
    """What one run may remember."""

    domain_id: int
    scope: Scope = field(default_factory=Scope)
    draft: str = ""  # the experiment whose changes it sees
    excluded: list[Exclusion] = field(default_factory=list)  # the facts that the scope has kept out so far

    @classmethod
    def of(cls, run: Run) -> Self:
        return cls(run.lab.memory or NO_MEMORY, run.scope, run.lab.draft) if run.lab else cls(run.domain_id, run.scope)

    def admits(self, entry: Entry) -> bool:
        usable = entry.status == "approved" or (entry.status == "pending" and entry.experiment == self.draft)
        if not usable or entry.domain_id != self.domain_id or entry.stale:
            return False
        if entry.kind != "fact":
            return True
        why: filters.Lateness | Literal["site", "document"] | None = filters.lateness(self.scope, entry.dated)
        if not why and entry.evidence and not any(filters.allows_site(self.scope, item.url) for item in entry.evidence):
            why = "site"
        if not why and entry.evidence and not any(filters.is_chosen(self.scope, item.url) for item in entry.evidence):
            why = "document"
        if why:
            self.excluded.append(Exclusion(url=f"memory:{entry.id}", why=why, dated=entry.dated))
        return not why

    def within_scope(self, entry: Entry) -> Entry:
        """A fact that was known in time may have gained quotes since. Those stay out."""
        evidence = [item for item in entry.evidence if not filters.exclusion(self.scope, item)]
        if evidence == entry.evidence:
            return entry
        return entry.model_copy(update={"evidence": evidence, "doubt": doubt(entry.text, evidence)})


@dataclass(frozen=True)
class Recalled:
    entry: Entry
    score: float


def recall(stores: Stores, view: View, question: str, kinds: Sequence[Kind]) -> list[Recalled]:
    """Best first, with pinned entries ahead of the rest."""
    with stores.db.read() as session:
        stock = entry_search.stock(session, view.domain_id)
        stocked = [kind for kind in PER_KIND if kind in stock.approved_kinds and kind in kinds]
        pinned = entry_search.pinned(session, view.domain_id) if stock.has_pinned else []
        hidden = drafts.hidden(session, view.draft) if view.draft else set()
    found = [Recalled(entry, 1.0) for entry in pinned if entry.kind in kinds and view.admits(entry)]
    for kind in kinds if view.draft else stocked:
        chooser = retriever.current(stores, view.domain_id, view.draft) if kind == "case" else None
        q = chooser.q if chooser and chooser.scores.uses_q else None
        wanted = CASES_RANKED_BY_Q if q else PER_KIND[kind]
        near = _nearest(stores, view, question, kind, wanted, hidden) if kind in stocked else []
        near += _drafted(stores, view, question, kind, wanted) if view.draft else []
        near = _by_q(stores, q, question, near) if q and near else near
        found += sorted(near, key=lambda item: -item.score)[: PER_KIND[kind]]
    found = [Recalled(view.within_scope(item.entry), item.score) for item in found]
    return sorted(found, key=lambda item: (not item.entry.pinned, -item.score))


def has_any(stores: Stores, view: View) -> bool:
    """Whether a solver's search of memory could find anything."""
    with stores.db.read() as session:
        kinds = entry_search.stock(session, view.domain_id).approved_kinds
    return bool(view.draft or "fact" in kinds or "craft" in kinds)


def _drafted(stores: Stores, view: View, question: str, kind: Kind, wanted: int) -> list[Recalled]:
    near = draft.nearest(stores, view.draft, kind, question, 4 * wanted)
    return [Recalled(e, score) for e, score in near if (kind != "fact" or score >= FACT_SIMILARITY) and view.admits(e)]


def _by_q(stores: Stores, q: "QFunction", question: str, near: list[Recalled]) -> list[Recalled]:
    from agent.index.entry_vectors import vectors_of

    entries = [item.entry for item in near]
    values = q(stores.embedder.one(question), vectors_of(stores.db, stores.embedder, entries))
    return [Recalled(entry, float(value)) for entry, value in zip(entries, values, strict=True)]


def _nearest(stores: Stores, view: View, question: str, kind: Kind, wanted: int, hidden: set[str]) -> list[Recalled]:
    fetch = wanted + 1
    while True:
        near = stores.index.nearest([memory.collection(view.domain_id, kind)], question, fetch)
        scores = {item: score for item, score in near if kind != "fact" or score >= FACT_SIMILARITY}
        with stores.db.read() as session:
            entries = memory.load(session, scores.keys() - hidden)
        admitted = (
            Recalled(entry, score)
            for item, score in scores.items()
            if (entry := entries.get(item)) and entry.kind == kind and not entry.pinned and view.admits(entry)
        )
        found = list(islice(admitted, wanted))
        if len(found) == wanted or len(scores) < fetch:
            return found
        fetch *= 4


def may_answer(fact: Entry, question: str) -> bool:
    """Whether a fact is close enough to be put to the model before any search."""
    wanted, given = (set(_ASKS_FOR.findall(text.lower())) for text in (question, fact.question))
    if wanted and given and wanted != given:  # "When was she born?" and "Where was she born?"
        return False
    # A fact gives a name where the question has one of these words.
    return covers(f"{fact.question} {fact.text} company firm person", question)
