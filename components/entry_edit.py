"""An entry's fields. What they add to `Fields` is that someone else may edit the entry meanwhile."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from agent.views import labels
from components.fields import Field, Fields
from components.text import part
from storage.entries import Entry

DAYS = {"dated": "Known since", "expires": "Expires after"}
LABELS = {"subject": "Subject", "period": "Period"}
TITLES = {"text": "Text", "kind": "Kind", **DAYS, **LABELS, "cited": "Named source"}


class EntryEdit:
    """While both sides have changed a field, the edit keeps its old version, so the gate refuses to save it.

    A `text` is offered in place of the entry's own, until the reviewer types another.
    """

    def __init__(self, entry: Entry, place: str, names: Sequence[str], text: str = "") -> None:
        self._entry, self._name, self._names, self._text = entry, f"{place}-{entry.id}", names, text
        self._fields = Fields(self._name)
        self._drawn: dict[str, Field[Any]] = {}
        st.session_state.setdefault(f"{self._name}-base", entry)
        theirs = {name: _shown(entry, name) for name in names}
        self.clashes = [n for n, mine in self.edits().items() if theirs[n] not in (_shown(self._base, n), mine)]
        if not self.clashes:
            self._catch_up()

    @property
    def _base(self) -> Entry:
        """The entry as it was when the edit began."""
        base: Entry = st.session_state[f"{self._name}-base"]
        return base

    @property
    def version(self) -> int:
        return self._base.version

    def draw(self, name: str, **options: Any) -> None:
        title, fields = TITLES[name], self._fields
        if name == "kind":
            self._drawn[name] = fields.choice(title, labels.KINDS, self._base.kind, **options)
        elif name in DAYS:
            self._drawn[name] = fields.day(title, getattr(self._base, name), **options)
        elif name in LABELS:
            self._drawn[name] = fields.text(title, self._given(name), **options)
        else:
            self._drawn[name] = fields.area(title, self._given(name), height="content", **options)

    def edits(self) -> dict[str, str]:
        """The fields that differ from the entry, as they are typed, whether or not they are on the screen."""
        now = {name: self._fields.held(TITLES[name], self._given(name), labels.KINDS) for name in self._names}
        return {name: typed.strip() for name, typed in now.items() if typed.strip() != _shown(self._base, name).strip()}

    def changes(self) -> dict[str, Any]:
        """The edits as values of the entry. Raises a DeskError for a day that is not one."""
        return {name: self._drawn[name].value if name in DAYS else typed for name, typed in self.edits().items()}

    def clear(self) -> None:
        self._fields.clear()
        self._catch_up()

    def show_clash(self) -> None:
        with st.container():  # so that what follows keeps its slot
            if not self.clashes:
                return
            theirs = " · ".join(_shown(self._entry, name) or "(empty)" for name in self.clashes)
            part("note", theirs, "caution", "Someone else edited this meanwhile. Your text is kept above. Theirs:")
            with st.container(horizontal=True):
                st.button("Keep mine", key=f"{self._name}-mine", on_click=self._catch_up)
                st.button("Take theirs", key=f"{self._name}-theirs", on_click=self.clear)

    def _catch_up(self) -> None:
        st.session_state[f"{self._name}-base"] = self._entry

    def _given(self, name: str) -> str:
        return self._text if name == "text" and self._text else _shown(self._base, name)


def _shown(entry: Entry, name: str) -> str:
    return str(getattr(entry, name) or "")
