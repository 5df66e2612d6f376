"""The report, with citations that open onto the stored source."""

from pathlib import Path

import streamlit as st

from agent.views import html
from agent.views.citations import Citations
from components.server import desk
from components.text import part
from storage.records import Evidence, Report, Run

_cited = st.components.v2.component(
    "memento_report",
    html='<div class="md-cited"></div>',
    js=(Path(__file__).parent / "static" / "report_bridge.js").read_text("utf-8"),
    isolate_styles=False,
)


def section(name: str, run: Run, report: Report) -> None:
    """`name` is "answer" or "findings"."""
    clicked = _cited(key=f"report-{name}", data=html.part(f"report.{name}", report), on_cited_change=lambda: None)
    evidence = Citations(report).evidence
    if (number := clicked.get("cited")) and number <= len(evidence):
        _source(run, evidence[number - 1])


@st.dialog("The quote and its source", width="large")
def _source(run: Run, item: Evidence) -> None:
    part("quote", item)
    if finder := next((node for node in run.nodes if node.id == item.node), None):
        with st.container(horizontal=True, vertical_alignment="center"):
            part("muted", f"Found by: {finder.question[:300]}")
            if st.button("Show in the tree", icon=":material/account_tree:"):
                st.session_state[f"selected-{run.id}"] = finder.id
                st.rerun()
    if stored := desk().library.source(item.source):
        part("source", stored, item, 700)
