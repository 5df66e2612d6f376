"""The review queue: filters, bulk decisions, undo and the cards."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from agent.desk import DeskError
from agent.facades.review import Decision
from agent.text.clean import count
from agent.views import labels
from components.entry_card import Proposal, entry_card
from components.notices import attempt, tell
from components.paging import page_offset
from components.server import desk, may
from components.text import empty_state, part
from storage.entries import KINDS

PAGE = 20
LARGEST_BULK = 2000


def review_queue() -> None:
    domains = desk().domains.names()
    bar = st.container(horizontal=True, vertical_alignment="bottom")
    with bar:
        filters = _filters(list(domains.values()))
    total = desk().review.count(**filters)
    undo, queue = st.container(), st.container()
    entries = desk().review.pending(**filters, offset=page_offset(total, PAGE, "review"), limit=PAGE)
    cards = [Proposal(desk().review.card(entry)) for entry in entries]
    with undo:
        _undo()
    with queue:
        for proposal in cards:
            entry_card(proposal, domains[proposal.card.entry.domain_id], _approve, _reject)
        if not cards:
            empty_state("Nothing to review", "When a run ends, what it would like to remember appears here.")
    if may("reviewer"):
        with bar:
            st.space("stretch")
            _bulk(cards, total, filters)


def _filters(domains: list[str]) -> dict[str, Any]:
    domain = st.selectbox("Domain", domains, None, placeholder="All", width=170)
    kind = st.selectbox("Kind", KINDS, None, labels.KINDS.__getitem__, placeholder="All", width=200)
    run_id = st.query_params.get("run")
    if run_id:
        st.button(
            "From one run or experiment",
            icon=":material/close:",
            on_click=st.query_params.clear,
            help="Show all proposals",
        )
    return {"domain": domain, "kind": kind, "run_id": run_id}


def _bulk(cards: list[Proposal], total: int, filters: dict[str, Any]) -> None:
    if selected := [card for card in cards if card.selected]:
        st.text_input(
            "Reason", key="why-selected", placeholder="Reason, if rejected", label_visibility="collapsed", width=170
        )
        st.button(f"Reject {len(selected)} selected", on_click=_reject, args=(selected, "why-selected"))
        st.button(f"Approve {len(selected)} selected", type="primary", on_click=_approve_many, args=(selected, []))
    elif cards:
        # The ids are fixed now, so that a proposal that arrives before the click is not approved unseen.
        shown = {card.id for card in cards}
        others = desk().review.pending(**filters, limit=LARGEST_BULK) if total > len(cards) else []
        rest = [Decision(entry.id, entry.version) for entry in others if entry.id not in shown][
            : LARGEST_BULK - len(cards)
        ]
        title = f"Approve all {total:,}" if total <= LARGEST_BULK else f"Approve {LARGEST_BULK:,} of {total:,}"
        st.button(title, type="primary", icon=":material/done_all:", on_click=_approve_many, args=(cards, rest))


def _approve(card: Proposal) -> None:
    if attempt(desk().review.approve, [card.decision()]):
        _remember("Approved 1 entry and saved it to memory.", [card.id])


def _approve_many(cards: Sequence[Proposal], unseen: Sequence[Decision]) -> None:
    try:
        approved, skipped = desk().review.approve_safe([*map(Proposal.decision, cards), *unseen])
    except DeskError as error:
        tell(str(error), problem=True)
        return
    left = (
        f"Skipped {len(skipped):,} that need a look of their own, such as flagged or conflicting ones"
        + ", or another approver" * desk().setup.settings.second_approver
        + "."
        if skipped
        else ""
    )
    if approved:
        _remember(f"Approved {count(len(approved), 'entry', 'entries')} and saved to memory. {left}", approved)
    else:
        tell(left, problem=True)


def _reject(cards: Sequence[Proposal], reason_key: str) -> None:
    ids = [card.id for card in cards]
    if attempt(desk().memory.reject, ids, st.session_state.get(reason_key, "")):
        _remember(f"Rejected {count(len(ids), 'entry', 'entries')}.", ids)


def _remember(what: str, ids: list[str]) -> None:
    st.session_state.setdefault("decided", []).append((what, ids))
    for entry_id in ids:
        st.session_state.pop(f"pick-{entry_id}", None)


def _undo() -> None:
    if decided := st.session_state.get("decided"):
        what, ids = decided[-1]
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            part("note", what, "good")
            st.button("Undo", icon=":material/undo:", on_click=_take_back, args=(ids,))


def _take_back(ids: list[str]) -> None:
    st.session_state["decided"].pop()
    attempt(desk().memory.undo, ids, done="Undone.")
