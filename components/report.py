"""The report, with citations that open onto the stored source."""

import streamlit as st

from agent.text.clean import shorten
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


def comparison(run: Run, current: Report) -> None:
    earlier = {other.revision: other for other in reversed(run.reports) if other.revision != current.revision}
    if earlier:
        with st.expander("Compare with an earlier report"):
            chosen = st.selectbox(
                "Earlier report", earlier, format_func=lambda at: f"Report {at}: {shorten(earlier[at].question, 90)}"
            )
            part("report.comparison", earlier[chosen], current)


@st.dialog("The quote and its source", width="large")
def _source(run: Run, item: Evidence) -> None:
    part("quote", item)
    if finder := next((node for node in run.nodes if node.id == item.node), None):
        with st.container(horizontal=True, vertical_alignment="center"):
            part("muted", f"Found by: {finder.question[:300]}")
            if st.button("Show in the tree", icon=":material/account_tree:"):
                st.session_state[f"selected-{run.id}"] = finder.id
                st.rerun()
    if not item.program and (stored := desk().library.source(item.source)):
        part("source", stored, item, 700)
