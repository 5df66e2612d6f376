"""Whatever people do, and whenever the process dies, Chroma ends with the approved entries at their current text."""

import tempfile
from contextlib import suppress
from pathlib import Path
from unittest.mock import patch

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import Bundle, RuleBasedStateMachine, initialize, invariant, multiple, rule

from agent.desk import Desk, DeskError
from agent.facades.review import Decision
from storage.chroma import Chroma
from tests.effort import repeats
from tests.support import in_chroma

texts = st.builds("{} has {} plants.".format, st.sampled_from(["Acme", "Borg"]), st.integers(1, 99))
crashes = st.sampled_from([None, None, "before Chroma", "after Chroma"])


class Crash(KeyboardInterrupt):
    pass


class Gate(RuleBasedStateMachine):
    entries = Bundle("entries")

    def __init__(self):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        self.home = Path(self.folder.name)
        self.desk = Desk(self.home)
        self.past = {}  # id: its states (status, text), the current one last

    @initialize(target=entries)
    def begin(self):
        return multiple(*(self.propose(f"Corvo has {number} plants.", "fact") for number in range(3)))

    @rule(target=entries, text=texts, kind=st.sampled_from(["fact", "craft"]))
    def propose(self, text, kind):
        entry = self.desk.memory.add(text, kind)
        self.past[entry.id] = [("pending", text)]
        return entry.id

    @rule(entry=entries, text=texts, crash=crashes)
    def edit(self, entry, text, crash):
        self.do(lambda: self.desk.memory.edit(entry, {"text": text}), crash)
        self.becomes(entry, self.past[entry][-1][0], text)

    @rule(entry=entries, crash=crashes)
    def approve(self, entry, crash):
        self.do(lambda: self.desk.review.approve([Decision(entry)]), crash)
        self.becomes(entry, "approved")

    @rule(entry=entries, crash=crashes)
    def reject_or_retire(self, entry, crash):
        status = self.past[entry][-1][0]
        self.do(lambda: self.desk.memory.reject([entry]), crash)
        self.do(lambda: self.desk.memory.retire(entry), crash)
        self.becomes(entry, {"pending": "rejected", "approved": "retired"}.get(status, status))

    @rule(entry=entries, crash=crashes)
    def undo(self, entry, crash):
        self.do(lambda: self.desk.memory.undo([entry]), crash)
        if len(self.past[entry]) > 1:
            self.past[entry].pop()

    @invariant()
    def the_database_follows_the_decisions(self):
        stored = {entry.id: (entry.status, entry.text) for entry in self.desk.memory.entries()}
        assert stored == {entry: states[-1] for entry, states in self.past.items()}

    def teardown(self):
        self.desk.memory.search("plants")
        assert self.desk.setup.check_index().ok
        self.desk.close()
        held = in_chroma(self.home)
        self.folder.cleanup()
        assert held == {entry: states[-1][1] for entry, states in self.past.items() if states[-1][0] == "approved"}

    def becomes(self, entry, status, text=None):
        state = (status, text or self.past[entry][-1][1])
        if state != self.past[entry][-1]:
            self.past[entry].append(state)

    def do(self, action, crash):
        """`remove` is the last write of a batch, so dying after it leaves Chroma ahead of the outbox."""
        remove = Chroma.remove

        def die(*arguments):
            if crash == "after Chroma":
                remove(*arguments)
            raise Crash

        first = die if crash == "before Chroma" else Chroma.put
        try:
            with suppress(DeskError), patch.multiple(Chroma, put=first, remove=die if crash else remove):
                action()
        except Crash:
            self.desk.close()
            self.desk = Desk(self.home)


TestGate = Gate.TestCase
TestGate.settings = settings(max_examples=repeats(6, thorough=30), stateful_step_count=25)
