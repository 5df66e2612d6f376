"""The Research page for one run: status, live tree, inspector and report."""

import time
from functools import partial

import streamlit as st

from agent.text.clean import count
from agent.views import progress
from agent.views.filenames import file_name
from components import model_status, notices, report
from components.notices import callback
from components.server import desk
from components.text import part
from components.tree import tree
from storage.records import Run

HEIGHT = 470


def run_view(run_id: str) -> None:
    run = desk().runs.get(run_id)
    if (linked := st.query_params.pop("node", None)) in [node.id for node in run.nodes]:
        st.session_state[f"selected-{run.id}"] = linked
    with st.container(horizontal=True, wrap=False):
        part("run.title", run, desk().domains.names()[run.domain_id])
        st.button("New question", icon=":material/add:", on_click=st.query_params.clear)
    st.fragment(_live, run_every=0.25 if run.status == "running" else 1.0)(run_id, _outline(run))
    if run.report:
        report.section("findings", run, run.report)


def _outline(run: Run) -> object:
    """What the page outside the live part depends on."""
    return run.status, len(run.reports)


def _live(run_id: str, drawn: object) -> None:
    run = _latest(run_id)
    if _outline(run) != drawn:
        st.rerun()
    with st.container():
        notices.show()
    with st.container(key="live"):
        with st.container(horizontal=True, vertical_alignment="center"):
            part("run.status", run, progress.doing(run), progress.fraction(run), progress.meters(run, time.time()))
            _controls(run)
        # One container, so that what comes and goes here never moves the tree to another slot and remounts it.
        with st.container():
            if run.status == "running":
                model_status.download()
            if run.status == "failed":
                part("note", run.error, "bad", "The run stopped, and can be resumed.")
            for warning in run.warnings:
                part("note", warning, "caution")
            if run.report:
                report.section("answer", run, run.report)
        graph, side = st.columns([2.1, 1])
        with graph:
            key = f"selected-{run.id}"
            chosen = tree(
                run.cards(),
                run.waves,
                selected=st.session_state.get(key, run.focus),
                key=f"tree-{run.id}",
                height=HEIGHT,
            )
            st.session_state[key] = chosen = chosen or run.focus
        with side, st.container(border=True, height=HEIGHT):
            node = run.node(chosen)
            part("run.node", node, [desk().memory.as_seen(ref) for ref in node.memory_used])


def _latest(run_id: str) -> Run:
    """The run is parsed again only when it has changed."""
    stamp = (run_id, desk().runs.version(run_id))
    if st.session_state.get("run-stamp") != stamp:
        st.session_state.update({"run": desk().runs.get(run_id), "run-stamp": stamp})
    run: Run = st.session_state["run"]
    return run


def _controls(run: Run) -> None:
    runs = desk().runs
    if run.status == "running":
        st.button("Stop", icon=":material/stop_circle:", on_click=callback(runs.pause, run.id))
    if run.status in ("paused", "failed"):
        st.button("Resume", icon=":material/play_arrow:", type="primary", on_click=callback(runs.resume, run.id))
        st.button("Finish now", icon=":material/flag:", on_click=callback(runs.finish, run.id))
    if run.report:
        st.download_button(
            "Markdown",
            partial(desk().reports.export, run, "md"),
            file_name(run, "md"),
            icon=":material/download:",
            on_click="ignore",
        )
    waiting = len(desk().memory.entries(run_id=run.id, status="pending")) if run.status == "done" else 0
    if waiting and st.button(f"Review {count(waiting, 'proposal')}", type="primary", icon=":material/rule:"):
        st.switch_page("pages/review.py", query_params={"run": run.id})
