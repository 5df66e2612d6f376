"""Delivers tickets to workers through DBOS. What is due is decided elsewhere, from the SQL tables."""

import gc
import logging
import sqlite3
import threading
import time
from contextlib import closing, suppress
from itertools import chain

from dbos import DBOS, SetWorkflowID, WorkflowSerializationFormat

from agent.errors import DeskError
from agent.home import Home
from agent.lab import driver
from agent.research import ledger, step
from storage import experiments, runs
from storage.database import sqlite_url

log = logging.getLogger(__name__)

QUEUE = "steps"
# DBOS strands work queued under another version. The workflow below records nothing, so this never changes.
VERSION = "1"
SWEEP_SECONDS = 0.25
CHECK_SECONDS = 5

_active: "Engine | None" = None


@DBOS.workflow(name="deliver", serialization_type=WorkflowSerializationFormat.PORTABLE)
def _deliver(step_id: str) -> None:
    """It has no DBOS step to record: performing a ticket that is gone does nothing."""
    if _active:
        (driver if step_id.startswith(experiments.PREFIX) else step).perform(_active.home, step_id)


class Engine:
    """The workers of a home. They start once this process owns the home, which may be when another exits."""

    def __init__(self, home: Home) -> None:
        global _active
        if _active:
            raise DeskError("This process already runs the research of another desk. Close that one first.")
        _active, self.home = self, home
        self._stopping = threading.Event()
        self._launched = False
        self._sent: dict[str, float] = {}  # when each ticket in flight was last known to be in hand
        self._tickets: dict[tuple[str, int], list[str]] = {}  # by run and its version
        self._thread = threading.Thread(target=self._dispatch, name="dispatcher", daemon=True)
        self._thread.start()

    def stop(self) -> None:
        global _active
        self._stopping.set()
        self.home.changed.set()
        self._thread.join()
        if self._launched:
            DBOS.destroy()
        _active = None

    def _dispatch(self) -> None:
        while not self._stopping.is_set():
            self.home.changed.clear()
            try:
                if self.home.index.claim():
                    self._launch()
                    self._sweep()
            except Exception:
                log.exception("Steps could not be delivered; trying again")
                self._stopping.wait(2)
            self.home.changed.wait(SWEEP_SECONDS)

    def _launch(self) -> None:
        if self._launched:
            return
        workers, file = self.home.settings.workers, self.home.path / "queue.db"
        with closing(sqlite3.connect(file)) as queue:  # in the default mode, each write stalls all the readers
            queue.execute("PRAGMA journal_mode=WAL")
        DBOS(
            config={
                "name": "memento-desk",
                "system_database_url": sqlite_url(file),
                "application_version": VERSION,
                "log_level": "ERROR",
                "max_executor_threads": workers + 8,
            }
        )
        DBOS.launch()
        gc.set_threshold(max(gc.get_threshold()[0], 50_000))  # or every few steps, a collection walks all imports
        DBOS.register_queue(QUEUE, worker_concurrency=workers, polling_interval_sec=0.1, on_conflict="always_update")
        self._launched = True
        threading.Thread(target=self._catch_up, name="index", daemon=True).start()

    def _catch_up(self) -> None:
        try:
            self.home.index.sync()
        except DeskError as error:
            if not self._stopping.is_set():
                log.warning("The index could not catch up: %s", error)

    def _sweep(self) -> None:
        with self.home.db.read() as session:
            self._tickets = {
                run: self._tickets.get(run) or runs.tickets(session, run[0]) for run in runs.busy(session).items()
            }
            in_flight = [*experiments.due(session), *chain.from_iterable(self._tickets.values())]
        if finished := self._sent.keys() - set(in_flight):
            self._sent = {step_id: at for step_id, at in self._sent.items() if step_id not in finished}
        fresh = [step_id for step_id in in_flight if step_id not in self._sent]
        for step_id in fresh:
            with SetWorkflowID(step_id):  # the same id twice is one delivery
                DBOS.enqueue_workflow(QUEUE, _deliver, step_id)
            self._sent[step_id] = time.monotonic()
        if fresh:
            DBOS.wake_queue(QUEUE)
        for step_id, at in self._sent.items():
            if time.monotonic() - at > CHECK_SECONDS:
                self._sent[step_id] = time.monotonic()
                self._reissue_if_lost(step_id)

    def _reissue_if_lost(self, step_id: str) -> None:
        """A delivery can end without a commit, as when the disk was full. Dropping its ticket schedules it anew."""
        status = DBOS.get_workflow_status(step_id)
        if status and status.status in ("ENQUEUED", "PENDING"):
            return
        if step_id.startswith(experiments.PREFIX):
            driver.reissue(self.home, step_id)
        else:
            run_id = step_id.rpartition(".")[0]
            with suppress(ledger.UnknownRunError), ledger.changing(self.home, run_id, ledger.AGENT) as change:
                change.run.tickets = [ticket for ticket in change.run.tickets if ticket.id != step_id]
