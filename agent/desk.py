"""The one way in. Pages and the command line call nothing else."""

import getpass
import threading
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Self

from agent import sample
from agent.errors import DeskError
from agent.facades.archive import Archive
from agent.facades.browse import Browse
from agent.facades.domains import SAMPLE, Domains
from agent.facades.lab import Lab
from agent.facades.lab_plans import LabPlans
from agent.facades.library import Library
from agent.facades.memory import Memory
from agent.facades.memory_files import MemoryFiles
from agent.facades.reports import Reports
from agent.facades.review import Review
from agent.facades.runs import Runs
from agent.facades.setup import Setup
from agent.facades.steering import Steering
from agent.facades.templates import Templates
from agent.home import Home
from agent.settings import default_home
from storage.tables import MetaRow

if TYPE_CHECKING:
    from agent.engine import Engine

__all__ = ["Desk", "DeskError"]


class Desk:
    """A data folder, opened by one person. Workers start with the first run, or with `start_workers`."""

    def __init__(self, home: str | Path | None = None, actor: str | None = None) -> None:
        self._home = Home(Path(home) if home else default_home())
        self._engine: Engine | None = None
        self._starting = threading.Lock()
        self.actor = actor or _user()
        self.domains = Domains(self._home)
        self.library = Library(self._home, self.actor)
        self.memory = Memory(self._home, self.actor)
        self.memory_files = MemoryFiles(self._home, self.actor)
        self.browse = Browse(self._home)
        self.review = Review(self._home, self.actor)
        self.runs = Runs(self._home, self.actor, self.start_workers)
        self.steering = Steering(self._home, self.actor, self.start_workers)
        self.archive = Archive(self._home, self.actor)
        self.reports = Reports(self._home, self.actor)
        self.templates = Templates(self._home)
        self.lab_plans = LabPlans(self._home, self.actor)
        self.lab = Lab(self._home, self.actor, self.start_workers)
        self.setup = Setup(self._home)

    def start_workers(self) -> None:
        """Carry out runs in this process, unfinished ones included, whenever no other process does."""
        from agent.engine import Engine

        with self._starting:
            self._engine = self._engine or Engine(self._home)

    def install_sample(self) -> None:
        """The sample library and its recorded run, once. Someone who deletes them does not get them back."""
        if self._home.db.meta("sample") is None:
            self.domains.get(SAMPLE)
            if sample.RECORDING.exists():
                self.reports.import_run(sample.RECORDING.read_bytes())
            with self._home.db.write() as session:
                session.merge(MetaRow(key="sample", value="installed"))

    def close(self) -> None:
        if self._engine:
            self._engine.stop()
            self._engine = None
        self._home.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _user() -> str:
    with suppress(KeyError, OSError):
        return getpass.getuser()
    return "analyst"
