"""One proposal in the review queue, editable in place."""

from collections.abc import Callable, Sequence
from typing import Any

import streamlit as st

from agent.facades.review import Card, Decision
from agent.research.evidence import doubt
from agent.views import labels
from components.server import desk
from components.text import part
from storage.entries import KINDS

_RESOLUTIONS: dict[Any, str] = {"replace": "Replace the old", "add": "Keep both", "merge": "Merge"}


def decision(card: Card) -> Decision:
    """What the card's widgets say now. The version is the one that was on the screen."""
    entry, state = card.entry, st.session_state
    return Decision(
        entry.id,
        state.get(f"base-{entry.id}", entry.version),
        state.get(f"text-{entry.id}"),
        state.get(f"kind-{entry.id}"),
        state.get(f"resolve-{entry.id}") if card.conflicts else None,
        [other.id for other in card.conflicts],
    )


def is_selected(card: Card) -> bool:
    return bool(st.session_state.get(f"pick-{card.entry.id}"))


def entry_card(
    card: Card, domain: str, approve: Callable[[Card], None], reject: Callable[[Sequence[Card], str], None]
) -> None:
    entry = card.entry
    theirs = _follow_changes(card)
    with st.container(border=True, key=f"card-{entry.id}"):
        body, side = st.columns([4, 1.25], gap="medium")
        with body:
            text = st.text_area(
                "Text",
                key=f"text-{entry.id}",
                height="content",
                label_visibility="collapsed",
                disabled=entry.change == "retire",
                persist_state="session",
            )
            if theirs:
                part("note", theirs, "caution", "Someone else edited this meanwhile. Your text is kept above. Theirs:")
            unsupported = doubt(text, entry.evidence) if text != entry.text and entry.evidence else entry.doubt
            part("entry.card", card, unsupported, domain, desk().runs.summary(entry.run_id))
            if card.conflicts:
                st.segmented_control(
                    "What should hold",
                    list(_RESOLUTIONS),
                    format_func=_RESOLUTIONS.__getitem__,
                    key=f"resolve-{entry.id}",
                    on_change=_draft_merge,
                    args=(card,),
                    label_visibility="collapsed",
                )
        with side:
            st.selectbox(
                "Kind",
                KINDS,
                format_func=labels.KINDS.__getitem__,
                key=f"kind-{entry.id}",
                label_visibility="collapsed",
                disabled=bool(entry.targets),
                persist_state="session",
            )
            undecided = bool(card.conflicts) and not st.session_state.get(f"resolve-{entry.id}")
            with st.container(horizontal=True, gap="xsmall", wrap=False):
                st.button(
                    "Approve",
                    key=f"approve-{entry.id}",
                    on_click=approve,
                    args=(card,),
                    disabled=undecided,
                    width="stretch",
                )
                st.button(
                    "Reject",
                    key=f"reject-{entry.id}",
                    on_click=reject,
                    args=([card], f"why-{entry.id}"),
                    width="stretch",
                )
            st.text_input(
                "Reason", key=f"why-{entry.id}", placeholder="Reason, if rejected", label_visibility="collapsed"
            )
            st.checkbox("Select", key=f"pick-{entry.id}")


def _follow_changes(card: Card) -> str:
    """Fill the widgets from the entry, unless the user has typed in them. Returns the text that theirs clashes with."""
    entry, state = card.entry, st.session_state
    text, shown, clash = f"text-{entry.id}", f"shown-{entry.id}", f"clash-{entry.id}"
    if text not in state or state.get(f"base-{entry.id}") != entry.version:
        typed = text in state and state[text] not in (state.get(shown), entry.text)
        state[clash] = entry.text if typed and state.get(shown) != entry.text else ""
        if not typed:
            state[text], state[f"kind-{entry.id}"] = entry.text, entry.kind
        state[f"base-{entry.id}"], state[shown] = entry.version, entry.text
    return str(state[clash])


def _draft_merge(card: Card) -> None:
    """A merge starts from both texts, for the reviewer to edit into one."""
    text = f"text-{card.entry.id}"
    both = " ".join(entry.text for entry in [*card.conflicts, card.entry])
    merging = st.session_state[f"resolve-{card.entry.id}"] == "merge"
    if st.session_state[text] in (card.entry.text, both):
        st.session_state[text] = both if merging else card.entry.text
