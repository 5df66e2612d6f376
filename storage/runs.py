"""Reading and writing runs and their event log."""

import secrets
from datetime import datetime

from pydantic import BaseModel
from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from storage import sources
from storage.records import Depth, Event, Rating, Run, RunStatus, Usage, now
from storage.tables import EntryUseRow, EventRow, RunRow


class RunSummary(BaseModel):
    """What a list of runs shows, stored apart so that a list loads no tree."""

    id: str
    question: str
    title: str
    domain_id: int
    depth: Depth
    status: RunStatus
    created: datetime
    recording: bool
    usage: Usage
    rating: Rating | None
    comment: str
    answer: str
    sub_questions: int


def new_id() -> str:
    return "r" + secrets.token_hex(5)


def load(session: Session, run_id: str) -> Run | None:
    row = session.get(RunRow, run_id) if run_id.isprintable() else None  # SQLite refuses a lone surrogate
    return Run.model_validate_json(row.body) if row else None


def save(session: Session, run: Run) -> None:
    answer = run.report.answer.text if run.report and run.report.answer else ""
    shared = {name: getattr(run, name) for name in RunSummary.model_fields if name in Run.model_fields}
    row = session.get(RunRow, run.id) or RunRow(id=run.id, created=run.created, version=0)
    row.domain_id, row.status, row.busy = run.domain_id, run.status, bool(run.tickets)
    row.version += 1
    row.rating, row.experiment = run.rating or "", run.lab.experiment if run.lab else None
    asked = [node.question for node in run.nodes if node.asked]
    row.folded = "\n".join([run.title, *asked, answer, run.comment]).casefold()
    row.summary = RunSummary(**shared, answer=answer, sub_questions=len(run.nodes) - 1).model_dump_json()
    row.body = run.model_dump_json()
    session.add(row)
    session.flush()

    recorded = set(session.scalars(select(EntryUseRow.entry_id).where(EntryUseRow.run_id == run.id)))
    used = {ref.id: ref.version for node in run.nodes for ref in node.memory_used if ref.id not in recorded}
    session.add_all(
        EntryUseRow(entry_id=entry_id, run_id=run.id, version=version, day=now().date())
        for entry_id, version in used.items()
    )


def remove(session: Session, run_id: str) -> None:
    """With its events, and the sources that nothing else holds."""
    session.execute(delete(RunRow).where(RunRow.id == run_id))
    sources.release(session, run_id)


def log(session: Session, run_id: str, event: Event) -> None:
    session.add(EventRow(run_id=run_id, body=event.model_dump_json()))


def events(session: Session, run_id: str) -> list[Event]:
    bodies = session.scalars(select(EventRow.body).where(EventRow.run_id == run_id).order_by(EventRow.id))
    return [Event.model_validate_json(body) for body in bodies]
