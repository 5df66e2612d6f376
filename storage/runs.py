"""Reading and writing runs and their event log."""

import secrets
from datetime import datetime

from pydantic import BaseModel
from sqlalchemy import bindparam, delete, insert, select, update
from sqlalchemy.orm import Session

from storage import sources
from storage.records import Depth, Event, Rating, Run, RunStatus, Usage, now
from storage.tables import EntryUseRow, EventRow, RunRow

# Every step runs these, and building a statement takes longer than running it.
_BODY = select(RunRow.body).where(RunRow.id == bindparam("id"))
_BUSY = select(RunRow.tickets, RunRow.experiment).where(RunRow.busy == True).order_by(RunRow.created)  # noqa: E712
_UPDATE = update(RunRow).where(RunRow.id == bindparam("run")).values(version=RunRow.version + 1)
_LOG = insert(EventRow)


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
    body = session.scalar(_BODY, {"id": run_id}) if run_id.isprintable() else None  # SQLite refuses a lone surrogate
    return Run.model_validate_json(body) if body else None


def in_flight(session: Session) -> dict[str, bool]:
    """The id of every step in flight, and whether it is the Lab's."""
    return {ticket: bool(row.experiment) for row in session.execute(_BUSY) for ticket in row.tickets.split()}


def save(session: Session, run: Run) -> None:
    answer = run.report.answer.text if run.report and run.report.answer else ""
    shared = {name: getattr(run, name) for name in RunSummary.model_fields if name in Run.model_fields}
    asked = [node.question for node in run.nodes if node.asked]
    columns = {
        "domain_id": run.domain_id,
        "status": run.status,
        "busy": bool(run.tickets),
        "tickets": " ".join(ticket.id for ticket in run.tickets),
        "rating": run.rating or "",
        "experiment": run.lab.experiment if run.lab else None,
        "folded": "\n".join([run.title, *asked, answer, run.comment]).casefold(),
        "summary": RunSummary(**shared, answer=answer, sub_questions=len(run.nodes) - 1).model_dump_json(),
        "body": run.model_dump_json(),
    }
    if not session.connection().execute(_UPDATE, columns | {"run": run.id}).rowcount:
        session.execute(insert(RunRow).values(id=run.id, created=run.created, version=1, **columns))

    if used := {ref.id: ref.version for node in run.nodes for ref in node.memory_used}:
        recorded = set(session.scalars(select(EntryUseRow.entry_id).where(EntryUseRow.run_id == run.id)))
        session.add_all(
            EntryUseRow(entry_id=entry_id, run_id=run.id, version=version, day=now().date())
            for entry_id, version in used.items()
            if entry_id not in recorded
        )


def exists(session: Session, run_id: str) -> bool:
    return session.scalar(select(RunRow.id).where(RunRow.id == run_id)) is not None


def is_wanted(session: Session, run_id: str, ticket_id: str) -> bool:
    """Whether the step's result would be kept if it came now."""
    run = load(session, run_id)
    return any(t.id == ticket_id and t.revision == run.node(t.node).revision for t in run.tickets) if run else False


def remove(session: Session, run_id: str) -> None:
    """With its events, and the sources that nothing else holds."""
    session.execute(delete(RunRow).where(RunRow.id == run_id))
    sources.release(session, run_id)


def log(session: Session, run_id: str, event: Event) -> None:
    session.connection().execute(_LOG, {"run_id": run_id, "body": event.model_dump_json()})


def events(session: Session, run_id: str, after: int = 0) -> list[Event]:
    bodies = session.scalars(select(EventRow.body).where(EventRow.run_id == run_id).order_by(EventRow.id).offset(after))
    return [Event.model_validate_json(body) for body in bodies]
