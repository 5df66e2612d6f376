"""One entry: its text, its history and all that can be done to it."""

import re
from collections.abc import Callable
from typing import Any

import streamlit as st

from agent.desk import DeskError
from agent.facades.domains import Domain
from agent.memory import subjects
from agent.text.clean import shorten
from components import decisions
from components.entry_edit import DAYS, TITLES, EntryEdit
from components.memory import put_into_use
from components.notices import attempt
from components.server import desk, may
from components.text import label, part
from storage.entries import Entry

VERSIONS_SHOWN = 10
_PROPOSED = "The new text is proposed. It is used once someone else approves it."


def show(entry: Entry, domain: Domain) -> None:
    with st.container(border=True, key="entry"):
        part("memory.head", entry, domain.name, desk().runs.summary(entry.run_id), _successor(entry))
        draft = EntryEdit(entry, "entry", list(TITLES))
        editable = may("reviewer") or (may("analyst") and (entry.status, entry.author) == ("pending", desk().actor))
        with st.container():  # their number varies, and must not move the buttons to another slot
            _fields(entry, draft, editable=editable)
        if editable:
            _actions(entry, draft)
        _unsaved(draft)
        uses = desk().browse.used_by(entry.id)
        quotes, history, used = st.tabs(["Evidence", "History", "Used by"])
        with quotes:
            part("entry.support", entry)
            if entry.kind != "fact" and not entry.evidence:
                part("muted", "Guidance on how to research. It is never cited in a report.")
        with history:
            _history(entry, draft)
        with used:
            part("memory.uses", uses)


def _successor(entry: Entry) -> Entry | None:
    """What replaced it, or what it was applied to, unless that has been erased."""
    named = re.fullmatch(r"(?:Replaced by|Applied to) (\w+)\.", entry.reason)
    try:
        return desk().memory.get(named[1]) if named else None
    except DeskError:
        return None


def _fields(entry: Entry, draft: EntryEdit, *, editable: bool) -> None:
    hold: dict[str, Any] = {"on_change": lambda: _hold(entry), "disabled": not editable}
    draft.draw("text", **hold)
    draft.show_clash()
    with st.container(horizontal=True, key="entry-fields"):
        for name in ("kind", *DAYS):
            draft.draw(name, **hold)
    if entry.kind == "fact":
        with st.container(horizontal=True):
            draft.draw("subject", placeholder=subjects.named_in(entry.text), **hold)
            draft.draw("period", placeholder="Such as Q1 2024", **hold)
    if entry.kind == "fact" and (entry.cited or not entry.evidence):
        draft.draw("cited", **hold)


def _actions(entry: Entry, draft: EntryEdit) -> None:
    memory = desk().memory
    with st.container(horizontal=True, gap="xsmall"):
        st.button("Save", type="primary", on_click=_save, args=(entry, draft))
        if not may("reviewer"):
            return
        with st.container(horizontal=True, gap="xsmall", width="content"):
            _status_actions(entry, draft)
        if others := [other.name for other in desk().domains.all() if other.id != entry.domain_id]:
            with st.popover("Move", icon=":material/drive_file_move:"):
                for name in others:
                    move = _doing(entry, memory.move, entry.id, name, done=f"Moved to {name}.")
                    st.button(label(f"To {name}"), key=f"move-{name}", type="tertiary", on_click=move)
        if st.button("Erase", icon=":material/delete:"):
            _confirm_erasing(entry)


def _status_actions(entry: Entry, draft: EntryEdit) -> None:
    memory = desk().memory
    if entry.status == "approved":
        pin = _doing(entry, memory.edit, entry.id, {"pinned": not entry.pinned})
        tip = "A pinned entry is given to every run in its domain."
        st.button("Unpin" if entry.pinned else "Pin", icon=":material/keep:", on_click=pin, help=tip)
        retired = "Retired. No run will use it. To find it again, set Status to Retired."
        retire = _doing(entry, memory.retire, entry.id, done=retired)
        st.button("Retire", icon=":material/archive:", on_click=retire)
    elif entry.status == "pending":
        st.page_link("pages/review.py", label="Decide under Review", icon=":material/rule:")
    elif not entry.amends:
        put_into_use.button(entry, draft)


def _unsaved(draft: EntryEdit) -> None:
    """Below the buttons, or it would move Save from under the click that ends an edit."""
    with st.container(key="passing"):
        if draft.edits():
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                part("note", "Your changes are not saved yet.", "caution")
                st.button("Discard", type="tertiary", on_click=draft.clear)


def _history(entry: Entry, draft: EntryEdit) -> None:
    versions, undoable = desk().memory.history(entry.id), desk().review.undoable(entry.id)
    look: dict[str, Any] = {"type": "tertiary", "disabled": bool(draft.edits())}
    pairs = list(zip(versions, [None, *(version.entry for version in versions)], strict=False))[::-1]
    if len(pairs) > VERSIONS_SHOWN and not st.toggle(f"Show all {len(pairs):,} versions"):
        pairs = pairs[:VERSIONS_SHOWN]
    for version, before in pairs:
        with st.container(horizontal=True, wrap=False):
            part("memory.version", version, before)
            if not may("reviewer"):
                continue
            number = version.entry.version
            if undoable and undoable.version == number:
                undo = _doing(entry, decisions.take_back, undoable.batch)
                st.button("Undo", key=f"undo-{undoable.batch}", icon=":material/undo:", on_click=undo, **look)
            elif version.entry.content != entry.content:
                done = _PROPOSED if _needs_review(entry, version.entry.text) else f"Restored version {number}."
                restore = _doing(entry, desk().memory.restore, entry.id, number, entry.version, done=done)
                st.button("Restore", key=f"restore-{entry.id}-{number}", on_click=restore, **look)


def _hold(entry: Entry) -> None:
    """Keep the entry on the screen, even if it no longer heads the list."""
    st.query_params["entry"] = entry.id


def _doing(entry: Entry, action: Callable[..., object], *arguments: Any, done: str = "") -> Callable[[], None]:
    def call() -> None:
        _hold(entry)
        attempt(action, *arguments, done=done)

    return call


def _save(entry: Entry, draft: EntryEdit) -> None:
    _hold(entry)
    done = _PROPOSED if _needs_review(entry, draft.edits().get("text", entry.text)) else "Saved."
    if attempt(lambda: desk().memory.edit(entry.id, draft.changes(), draft.version), done=done):
        draft.clear()


def _needs_review(entry: Entry, text: str) -> bool:
    return desk().setup.settings.second_approver and entry.status == "approved" and text != entry.text


@st.dialog("Erase this entry for good?")
def _confirm_erasing(entry: Entry) -> None:
    part("note", shorten(entry.text, 400))
    st.write(
        "Its text and history are removed, and runs that used it show a tombstone. This cannot be undone."
        " Earlier backups and exports keep the text, as does the run that found it."
    )
    with st.container(horizontal=True):
        if st.button("Erase for good", type="primary"):
            attempt(desk().memory.erase, entry.id, done="Erased.")
            st.rerun()
        if st.button("Keep it"):
            st.rerun()
