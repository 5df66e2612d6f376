"""Erasing an entry for good: its versions, the proposals to change it, and its words in the runs that used it."""

import json
from collections.abc import Collection
from typing import Any

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from agent.errors import DeskError
from storage import memory, runs
from storage.entries import Entry
from storage.records import Run
from storage.tables import DraftRow, EntryRow, EntryUseRow, EventRow, FeedbackRow

TOMBSTONE = "[erased from memory]"
_PROSE = ("text", "answer", "summary", "argument", "quote", "content")


def erase(session: Session, entry: Entry) -> None:
    texts = sorted({version.entry.text for version in memory.history(session, entry.id)}, key=len, reverse=True)
    for run_id in session.scalars(select(EntryUseRow.run_id).where(EntryUseRow.entry_id == entry.id)).all():
        run = runs.load(session, run_id)
        assert run is not None
        if run.tickets:
            raise DeskError("A run is using this entry now. Retire it, and erase it once the run has stopped.")
        runs.save(session, Run.model_validate(_without(run.model_dump(), texts)))
        for event in session.scalars(select(EventRow).where(EventRow.run_id == run_id)):
            event.body = json.dumps(_without(json.loads(event.body), texts))
    for other in memory.where(session, EntryRow.domain_id == entry.domain_id, EntryRow.body.contains(entry.id)):
        if entry.id in other.targets and other.change in ("edit", "evidence", "retire"):
            memory.erase(session, other)
    session.execute(delete(DraftRow).where((DraftRow.id == entry.id) | DraftRow.targets.contains(entry.id)))
    session.execute(delete(FeedbackRow).where(FeedbackRow.own_case == entry.id))
    memory.erase(session, entry)


def _without(value: Any, texts: Collection[str], field: str = "") -> Any:
    if isinstance(value, list):
        return [_without(item, texts) for item in value]
    if isinstance(value, dict):
        # A source's own words stay: they belong to the document, not to the entry.
        own_words = value.get("kind") in ("quote", "calculation")
        return value if own_words else {name: _without(item, texts, name) for name, item in value.items()}
    if isinstance(value, str) and field in _PROSE:
        for text in texts:
            value = value.replace(text, TOMBSTONE)
    return value
