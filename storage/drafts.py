"""A draft memory: the changes that one experiment has made so far. None of it is in Chroma."""

from collections.abc import Iterable

from sqlalchemy import ColumnElement, exists, select, update
from sqlalchemy.orm import Session

from storage import memory, sources
from storage.entries import Entry
from storage.tables import DraftRow, EntryRow

HIDING = ("edit", "merge", "retire")
RECALLED = ("add", "edit", "merge")


def in_force(draft_id: str) -> list[ColumnElement[bool]]:
    """Once a person has decided on a change, their decision holds in its place."""
    decided = exists().where(EntryRow.id == DraftRow.id, EntryRow.status != "pending")
    return [DraftRow.experiment == draft_id, ~DraftRow.dropped, ~decided]


def where(session: Session, *conditions: ColumnElement[bool]) -> list[Entry]:
    bodies = session.scalars(select(DraftRow.body).where(*conditions).order_by(DraftRow.number))
    return list(map(Entry.model_validate_json, bodies))


def load(session: Session, entry_ids: Iterable[str]) -> dict[str, Entry]:
    """Entries by id, from memory or else from a draft."""
    found = memory.load(session, wanted := set(entry_ids))
    return {entry.id: entry for entry in where(session, DraftRow.id.in_(wanted - found.keys()))} | found


def hidden(session: Session, draft_id: str) -> set[str]:
    """The approved entries that the draft rewrites or retires."""
    targets = session.scalars(select(DraftRow.targets).where(*in_force(draft_id), DraftRow.change.in_(HIDING)))
    return {target for listed in targets for target in listed.split()}


def add(session: Session, draft_id: str, entry: Entry, embedder: str, vector: bytes) -> None:
    named = {"id": entry.id, "kind": entry.kind, "change": entry.change, "targets": " ".join(entry.targets)}
    session.add(DraftRow(**named, experiment=draft_id, embedder=embedder, vector=vector, body=entry.model_dump_json()))
    sources.hold(session, (item.source for item in entry.evidence), draft_id)


def drop(session: Session, entry_ids: Iterable[str]) -> None:
    """The rows stay, for the runs that saw them."""
    session.execute(update(DraftRow).where(DraftRow.id.in_(list(entry_ids))).values(dropped=True))
