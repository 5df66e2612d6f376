"""Tool calls and browser requests that wait for the analyst, and the screenshots of a visit."""

from functools import partial

import streamlit as st

from agent.text.clean import shorten
from agent.views.labels import ACTIONS
from components.forms import form
from components.server import desk
from components.text import part
from storage.records import Node, Run


def waiting(run: Run) -> None:
    for node in run.nodes:
        if (call := node.asks_for) and run.status != "cancelled":

            def decide(call_id: str, approve: bool, reason: str) -> None:
                desk().steering.decide_call(run.id, call_id, approve=approve, reason=reason)

            with form(f"call-{call.id}", border=True, enter_to_submit=False) as fields:
                part("run.request", node, call)
                with st.container(horizontal=True, vertical_alignment="center"):
                    fields.field(
                        st.text_input, "Reason", placeholder="Reason, if declined", label_visibility="collapsed"
                    )
                    fields.submit("Decline", partial(decide, call.id, False), type="secondary")
                    fields.submit("Approve the call", partial(decide, call.id, True), icon=":material/check:")


def screenshots(run: Run, node: Node) -> None:
    """The latest, unless the analyst has picked an earlier one."""
    steps = {at: move for at, move in enumerate(node.trail, 1) if move.page and move.page.picture}
    if not steps:
        return
    shown = st.container()
    chosen = st.selectbox(
        "Screenshot",
        steps,
        None,
        lambda at: f"After step {at}: {ACTIONS[steps[at].action]} {shorten(steps[at].argument, 60)}",
        key=f"screenshot-{run.id}-{node.id}-{node.revision}",
        placeholder=f"The latest of {len(steps)} screenshots" if len(steps) > 1 else "One screenshot",
        label_visibility="collapsed",
    )
    page = steps[chosen or max(steps)].page
    if page and (picture := desk().runs.screenshot(run.id, page.picture)):
        shown.image(picture, width="stretch")
