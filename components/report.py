"""The report, with citations that open onto the stored source."""

import secrets
from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from agent.text.clean import count, shorten
from agent.views.citations import Citations
from agent.views.viewer import Spot
from components import once, viewer
from components.clickable import clickable
from components.notices import attempt
from components.server import desk
from components.text import part
from storage.claims import Evidence
from storage.questions import Question, is_outdated, questions
from storage.records import Run
from storage.reports import Report

_QUOTED = "quote-dialog"  # the run and the quotes. They are kept, so that a rerun does not close the dialog
_CHECK = ":material/fact_check:"


def shown_question(run: Run) -> Question:
    """The one that the address names, or else the latest."""
    asked = questions(run)
    return next((item for item in asked if str(item.number) == st.query_params.get("question")), asked[-1])


def question_tabs(run: Run, shown: Question) -> None:
    if len(asked := questions(run)) > 1 and (
        number := clickable("questions", "report.questions", run.id, asked, shown)
    ):
        st.query_params["question"] = number
        select(run, shown_question(run).node)
        st.rerun()


def outlook(run: Run) -> str:
    """When an outdated report will be replaced."""
    return f"A new one follows when the {'research ends' if run.status == 'running' else 'run goes on'}."


def answer(run: Run, report: Report, *, decides: bool = False) -> None:
    decides = decides and not is_outdated(run, report)
    act(run, report, clickable("report-answer", "report.answer", run, report, outlook(run), decides))
    if decides:
        offer_check(run, report)


def offer_check(run: Run, report: Report, **look: Any) -> None:
    unchecked = sum(claim.verdict in ("unchecked", "word_checked") for claim in report.statements if claim.evidence)
    if unchecked and run.status == "done":
        number = next(asked.number for asked in questions(run) if asked.node == report.node)
        again = partial(desk().steering.check_again, run.id, number)
        hint = "A model reads each of them beside its quotes."
        once.button(f"Check {count(unchecked, 'statement')}", f"check-{run.id}", again, icon=_CHECK, help=hint, **look)


def findings(run: Run, report: Report, *, decides: bool = False) -> None:
    decides = decides and not is_outdated(run, report)
    made = run.claim_decisions if decides else ()
    act(run, report, clickable("report-findings", "report.findings", report, True, decides, made))


def act(run: Run, report: Report, picked: str | None) -> None:
    """A click is on a citation's number, or on a decision about a claim."""
    action, _, text = (picked or "").partition(" ")
    steering = desk().steering
    decisions = {
        "confirm": (steering.confirm, "Confirmed in your name."),
        "strike": (steering.strike, "Struck. You can take that back under Your decisions."),
        "back": (steering.take_back, "Taken back."),
    }
    if action in decisions:
        attempt(decisions[action][0], run.id, text, done=decisions[action][1])
        st.rerun()
    open_citation(run, report, picked)


def open_citation(run: Run, report: Report, positions: str | None) -> None:
    cited = enumerate(Citations(report).evidence, 1) if positions else ()
    if quotes := [item for at, item in cited if str(at) in (positions or "").split(",")]:
        st.session_state[_QUOTED] = run.id, quotes


def open_quote(run: Run) -> None:
    """The dialog of the citation that was clicked, if any."""
    run_id, quotes = st.session_state.get(_QUOTED, ("", []))
    if run_id == run.id:
        _source(run, quotes)


def close_quote() -> None:
    st.session_state.pop(_QUOTED, None)


def comparison(run: Run, current: Report) -> None:
    """The earlier reports on the same question come first."""
    others = sorted(run.reports[: current.revision - 1], key=lambda other: other.node == current.node)
    if earlier := {other.revision: other for other in reversed(others)}:
        with st.expander("Compare with an earlier report"):
            chosen = st.selectbox(
                "Earlier report", earlier, format_func=lambda at: f"Report {at}: {shorten(earlier[at].question, 90)}"
            )
            part("report.comparison", earlier[chosen], current)


def select(run: Run, node_id: str) -> None:
    """In the live tree and in a replay. The token lets a replay tell that the same node is asked for again."""
    st.session_state[f"selected-{run.id}"] = node_id
    st.session_state[f"sought-{run.id}"] = {"id": node_id, "token": secrets.token_hex(4)}


def tree_button(run: Run, node_id: str, close: Callable[[], None]) -> None:
    """`show_in_tree.js` finds the button by its key, and does the scrolling."""
    if st.button("Show in the tree", icon=":material/account_tree:", key="show-in-tree"):
        select(run, node_id)
        close()
        st.rerun()


@st.dialog("The quote and its source", width="large", on_dismiss=close_quote)
def _source(run: Run, quotes: list[Evidence]) -> None:
    """The first is shown in its source, and the others open theirs."""
    item = quotes[0]
    for own in quotes:
        part("quote", own, opens=bool(own.program) or own is not item)
    if finder := next((node for node in run.nodes if node.id == item.node and not run.checks_a_text), None):
        with st.container(horizontal=True, vertical_alignment="center"):
            part("muted", f"Found by: {finder.question[:300]}")
            tree_button(run, finder.id, close_quote)
    if not item.program:
        viewer.show(Spot(item.source, item.start, item.end))
