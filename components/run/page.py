"""A run's title and its three views: live, replay and presentation. The view is in the address."""

from typing import Any

import streamlit as st

from components import report
from components.links import page_button
from components.run.cue import rerun_after_reconnecting
from components.run.export import export_menu
from components.run.live import live
from components.run.replay import replay
from components.server import desk, may
from components.text import part
from storage.questions import report_on
from storage.records import Run

_BARE = """<style>
[data-testid="stHeader"] { display: none; }
[data-testid="stMainBlockContainer"] { padding-top: 1rem !important; }
</style>"""


def run_page(run: Run, version: int) -> None:
    replaying, presenting = "replay" in st.query_params, "present" in st.query_params
    if (linked := st.query_params.pop("node", None)) in [node.id for node in run.nodes]:
        st.session_state[f"selected-{run.id}"] = linked
    question = report.shown_question(run)
    with st.container(horizontal=True, gap="xsmall", key="run-head"):
        written = shown.title if (shown := report_on(run, question.node)) else ""
        part("run.title", run, question.question, desk().domains.names()[run.domain_id], written)
        if presenting:
            st.html(_BARE)
            _switch("present", "Exit", "close", type="tertiary")
        else:
            if not run.checks_a_text:
                _switch("replay", *(("Leave the replay", "close") if replaying else ("Replay", "replay")))
            _switch("present", "Present", "slideshow")
            export_menu(run, question)
            if run.lab:
                page_button("Its experiment", "science", "lab", experiment=run.lab.experiment)
            if may("analyst") and run.checks_a_text:
                page_button("New check", "add", "check")
            elif may("analyst"):
                st.button("New question", icon=":material/add:", on_click=st.query_params.clear)
    with st.container(key="passing-questions"):
        report.question_tabs(run, question)
    rerun_after_reconnecting()
    if replaying:
        replay(run, version, shown)
    else:
        live(run, question.node, bare=presenting or bool(run.lab))


def _switch(name: str, title: str, icon: str, **look: Any) -> None:
    was_on = name in st.query_params  # read now, so that a repeated click does not switch back

    def flip() -> None:
        if was_on:
            st.query_params.pop(name, None)
        else:
            st.query_params[name] = "1"

    st.button(title, icon=f":material/{icon}:", on_click=flip, **look)
