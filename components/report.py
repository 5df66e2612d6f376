"""The report, with citations that open onto the stored source."""

import streamlit as st

from agent.views.citations import Citations
from components.clickable import clickable
from components.server import desk
from components.text import part
from storage.records import Evidence, Report, Run


def section(name: str, run: Run, report: Report) -> None:
    """`name` is "answer" or "findings"."""
    number = clickable(f"report-{name}", f"report.{name}", report)
    evidence = Citations(report).evidence
    if number and int(number) <= len(evidence):
        _source(run, evidence[int(number) - 1])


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
