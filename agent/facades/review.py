"""`desk.review`: the queue of proposals, each with what a reviewer needs to decide on it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from sqlalchemy import ColumnElement, func, select
from sqlalchemy.orm import Session

from agent.facades.base import Facade, needs
from agent.facades.memory import deciding
from agent.memory import compare
from agent.memory.gate import Gate
from storage import memory
from storage.entries import Entry
from storage.tables import EntryRow

SIMILAR_SHOWN = 3


@dataclass(frozen=True)
class Card:
    entry: Entry
    similar: list[Entry]  # approved entries like it
    conflicts: list[Entry]  # approved facts that it probably contradicts
    targets: list[Entry]  # what it edits, adds evidence to or retires
    flagged: bool  # it reads as an instruction to the agent
    own: bool  # someone else must approve it


@dataclass(frozen=True)
class Decision:
    """An approval, with the reviewer's edits and their answer to a conflict."""

    id: str
    version: int | None = None
    text: str | None = None
    kind: str | None = None
    change: Literal["add", "replace", "merge"] | None = None
    targets: list[str] = field(default_factory=list)

    @property
    def changes(self) -> dict[str, Any]:
        edits = {name: value for name in ("text", "kind") if (value := getattr(self, name)) is not None}
        if self.change is None:
            return edits
        return edits | {"change": self.change, "targets": [] if self.change == "add" else self.targets}


class Review(Facade):
    def count(self, *, domain: str | None = None, kind: str | None = None, run_id: str | None = None) -> int:
        """`run_id` may be an experiment's id, here and below."""
        with self._home.db.read() as session:
            return session.scalar(select(func.count()).where(*self._pending(domain, kind, run_id))) or 0

    def pending(
        self,
        *,
        domain: str | None = None,
        kind: str | None = None,
        run_id: str | None = None,
        offset: int = 0,
        limit: int | None = None,
    ) -> list[Entry]:
        """Oldest first, which within a run is best first."""
        page = select(EntryRow.number).where(*self._pending(domain, kind, run_id)).order_by(EntryRow.number)
        with self._home.db.read() as session:
            return memory.where(session, EntryRow.number.in_(page.offset(offset).limit(limit)))

    def card(self, entry: Entry) -> Card:
        from agent.memory import similar

        with self._home.db.read() as session:
            targets = [found for found in memory.load(session, entry.targets).values() if found.status == "approved"]
            own = self._gate(session).needs_another(entry)
        near = [found.entry for found in similar.approved(self._home, entry) if found.entry.id not in entry.targets]
        conflicts = [other for other in near if entry.change == "add" and compare.contradicts(entry, other)]
        others = [other for other in near if other not in conflicts][:SIMILAR_SHOWN]
        return Card(entry, others, conflicts, targets, compare.reads_as_instruction(entry), own)

    @needs("reviewer")
    def approve(self, decisions: Sequence[Decision]) -> list[Entry]:
        """Decisions made one by one, so nothing is skipped. All or none."""
        with deciding(self._home, self._actor) as gate:
            return [gate.approve(gate.get(item.id, item.version), item.changes) for item in decisions]

    @needs("reviewer")
    def approve_safe(self, decisions: Sequence[Decision]) -> tuple[list[str], list[str]]:
        """Bulk approval. Returns the ids approved, and those skipped because they need a look of their own."""
        from agent.memory import similar

        with self._home.db.read() as session:
            stored = memory.load(session, (item.id for item in decisions))
            aimed_at = [item.targets for item in stored.values()] + [item.targets for item in decisions]
            targets = memory.load(session, set().union(*aimed_at))
            own = {entry.id for entry in filter(self._gate(session).needs_another, stored.values())}
        in_force = {target.id for target in targets.values() if target.status == "approved"}
        entries = [stored[item.id].model_copy(update=item.changes) for item in decisions if item.id in stored]
        resolved = {item.id for item in decisions if item.change}
        skipped = own | {entry.id for entry in entries if compare.reads_as_instruction(entry)}
        skipped |= {entry.id for entry in entries if entry.origin == "import" and entry.reason}
        skipped |= {entry.id for entry in entries if entry.targets and not in_force.issuperset(entry.targets)}
        skipped |= similar.in_conflict(self._home, [entry for entry in entries if entry.id not in resolved])
        safe = [item for item in decisions if item.id not in skipped]
        self.approve(safe)
        return [item.id for item in safe], [item.id for item in decisions if item.id in skipped]

    def _gate(self, session: Session) -> Gate:
        return Gate(session, self._actor, second_approver=self._home.settings.second_approver)

    def _pending(self, domain: str | None, kind: str | None, run_id: str | None) -> list[ColumnElement[bool]]:
        conditions = [EntryRow.status == "pending"]
        conditions += [EntryRow.domain_id == self._domains.get(domain).id] if domain else []
        conditions += [EntryRow.kind == kind] if kind else []
        return conditions + ([(EntryRow.run_id == run_id) | (EntryRow.experiment == run_id)] if run_id else [])
