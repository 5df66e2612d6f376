"""What workers tell each other: that they are alive, and when a provider may be called next."""

import time

from sqlalchemy import delete, select, text
from sqlalchemy.orm import Session

from storage.tables import PaceRow, WorkerRow

DEAD_SECONDS = 12


def clock(session: Session) -> float:
    """The database's, as the clocks of several machines differ."""
    if session.get_bind().dialect.name == "sqlite":
        return time.time()
    return float(session.execute(text("SELECT extract(epoch FROM clock_timestamp())")).scalar_one())


def beat(session: Session, worker: str) -> None:
    session.merge(WorkerRow(id=worker, seen=clock(session)))


def leave(session: Session, worker: str) -> None:
    session.execute(delete(WorkerRow).where((WorkerRow.id == worker) | (WorkerRow.seen < clock(session) - 3600)))


def alive(session: Session) -> list[str]:
    return list(session.scalars(select(WorkerRow.id).where(WorkerRow.seen > clock(session) - DEAD_SECONDS)))


def take_turn(session: Session, provider: str, gap: float, deference: float) -> float:
    """Returns 0 if the turn was taken, else the seconds until it may be. `deference` lets other callers go first."""
    row = session.get_one(PaceRow, provider, with_for_update=bool(gap))
    now = clock(session)
    if (wait := row.next_at + deference - now) > 0:
        return wait
    if gap:
        row.next_at = now + gap - deference
    return 0


def pause(session: Session, provider: str, seconds: float) -> None:
    row = session.get_one(PaceRow, provider, with_for_update=True)
    row.next_at = max(row.next_at, clock(session) + seconds)
