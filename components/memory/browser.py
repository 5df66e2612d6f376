"""Finding entries: a list on the left, the chosen entry on the right."""

from collections.abc import Mapping, Sequence
from typing import Any

import streamlit as st

from agent.desk import DeskError
from agent.facades.browse import MOST_COUNTED, Query
from agent.facades.domains import Domain
from agent.text.clean import count
from agent.views import labels
from components import scroll
from components.clickable import clickable
from components.fields import Fields
from components.memory import detail, new_entry
from components.paging import page_offset, to_first_page
from components.server import desk, may
from components.text import empty_state, part
from storage.entries import KINDS, STATUSES, Entry

PAGE = 12


def follow_link() -> None:
    """A link to an entry opens in that entry's domain."""
    if (entry := _chosen()) and st.session_state.get("followed") != entry.id:
        st.session_state.update(domain=entry.domain_id, followed=entry.id)


def entries(domain: Domain) -> None:
    query = _filters(domain)
    if st.session_state.setdefault("memory-query", query) != query:
        st.session_state["memory-query"] = query
        to_first_page("memory")
        st.query_params.pop("entry", None)
    chosen = _chosen()
    chosen = chosen if chosen and chosen.domain_id == domain.id else None
    listing, side = st.columns(2, gap="medium")
    with listing:
        offset = st.session_state.get("page-memory", 0) * PAGE
        found, total = desk().browse.find(query, offset, PAGE)
        rows = st.container(gap="xsmall")
        if (last := page_offset(total, PAGE, "memory")) != offset:
            found, total = desk().browse.find(query, last, PAGE)
        with rows:
            if found:
                capped = query.text and total >= MOST_COUNTED
                part("muted", count(total, "entry", "entries") + (" or more" if capped else ""))
                _list(found, chosen or found[0], {})
            else:
                _nothing(query)
    if chosen or found:
        with side:
            _side(chosen or found[0], domain)


def recall(domain: Domain) -> None:
    question = Fields("recall").text("What would be recalled for this question?", max_chars=2000).value
    if not question:
        empty_state("Try a question", "You see what a run in this domain would be given, with no model call.")
        return
    recalled = desk().memory.search(question, domain.name)
    if not recalled:
        empty_state("Nothing would be recalled", "No approved entry that is still valid is close to this question.")
        return
    found = [item.entry for item in recalled]
    chosen = next((entry for entry in found if entry.id == st.query_params.get("entry")), found[0])
    listing, side = st.columns(2, gap="medium")
    with listing:
        _list(found, chosen, {item.entry.id: item.score for item in recalled})
    with side:
        _side(chosen, domain)


def _filters(domain: Domain) -> Query:
    with st.container(horizontal=True, vertical_alignment="bottom", key="memory-filters"):
        text = st.text_input(
            "Search", icon=":material/search:", placeholder="Words, a source or an id", max_chars=500, **_kept("words")
        )
        mode = st.segmented_control(
            "Match", ["Exact words", "Meaning"], default="Exact words", required=True, **_kept("match")
        )
        status = st.selectbox(
            "Status",
            [*STATUSES, ""],
            1,
            lambda name: labels.ENTRIES.get(name, ("All",))[0],
            width=130,
            **_kept("status"),
        )
        kind = st.selectbox(
            "Kind", KINDS, None, labels.KINDS.__getitem__, placeholder="All", width=180, **_kept("only")
        )
        origin = st.selectbox(
            "Source",
            list(labels.ORIGINS),
            None,
            labels.ORIGINS.__getitem__,
            placeholder="All",
            width=160,
            **_kept("origin"),
        )
        if may("analyst") and st.button("Add", icon=":material/add:", type="primary"):
            new_entry.dialog(domain)
    return Query(domain.name, text.strip(), mode == "Meaning", status or None, kind, origin)


def _kept(name: str) -> dict[str, Any]:
    """A filter is in the address with the chosen entry, so that a refresh shows the same list."""
    return {"key": name, "bind": "query-params", "persist_state": "page"}


def _list(found: Sequence[Entry], chosen: Entry, scores: Mapping[str, float]) -> None:
    if picked := clickable("entries", "memory.entries", found, chosen.id, scores):
        st.query_params["entry"] = picked
        st.session_state["entry-picks"] = st.session_state.get("entry-picks", 0) + 1
        st.rerun()


def _nothing(query: Query) -> None:
    if query == Query(query.domain, by_meaning=query.by_meaning, status="approved"):
        empty_state("Nothing is remembered here", "Approve a run's proposals under Review, add one, or import a file.")
    elif query.text and query.by_meaning and query.status != "approved":
        empty_state("No match", "Only approved entries can be found by meaning. Try exact words.")
    else:
        empty_state("No match", "Try fewer words or filters, or the other kind of match.")


def _side(entry: Entry, domain: Domain) -> None:
    """In a narrow window it lies below the list."""
    detail.show(entry, domain)
    scroll.into_view("entry", st.session_state.get("entry-picks", 0))


def _chosen() -> Entry | None:
    try:
        return desk().memory.get(st.query_params["entry"]) if "entry" in st.query_params else None
    except DeskError:
        del st.query_params["entry"]
        return None
