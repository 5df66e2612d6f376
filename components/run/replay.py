"""A run played back from its event log. It calls no model and no search, and its clock is in the browser."""

import streamlit as st

from agent.views import html, tree_assets
from agent.views.replay import replay_data
from components import briefing, in_order, report
from components.run import stamps
from components.run.cue import rerun_when_outdated
from components.server import desk
from components.text import part
from components.tree import HEIGHT, PLOTLY_URL, script_with_tree
from storage.records import Run
from storage.reports import ROOT, Report

_player = st.components.v2.component(
    "memento_player", css=tree_assets.stylesheet(), js=script_with_tree("player.js"), isolate_styles=False
)


def replay(run: Run, version: int, shown: Report | None) -> None:
    key = f"replay-{run.id}"
    if key not in st.session_state:  # Streamlit forgets the key when the player leaves the page
        film = replay_data(run, desk().runs.events(run.id))
        st.session_state["replay"] = film | {"run": run.id, "height": HEIGHT, "plotly": PLOTLY_URL}
    if not st.session_state["replay"]["frames"]:
        part("empty_state", "Nothing to replay", "This run came without its events.")
        return
    data = st.session_state["replay"] | {
        # A briefing opens with its summary, and above the tree that would push it out of sight.
        "answer": html.part("report.answer", run, shown, report.outlook(run)) if shown and not shown.sections else "",
        "sought": st.session_state.get(f"sought-{run.id}"),
    }
    with st.container(key="live"):
        state = _player(
            key=key, data=in_order.numbered(key, data), on_ended_change=lambda: None, on_cited_change=lambda: None
        )
        stamp = stamps.page(run, stamps.proposals_waiting(desk(), run)) + stamps.actions(run.node(ROOT))
        rerun_when_outdated(run.id, version, ROOT, stamp)  # so that the report at the end is the current one
    if shown:
        report.open_citation(run, shown, state.get("cited"))
    if shown and state.get("ended"):
        (briefing.show if shown.sections else report.findings)(run, shown)
    report.open_quote(run)
