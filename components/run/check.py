"""A check: the next questions, for the analyst to edit and approve."""

import streamlit as st

from components.forms import form
from components.server import desk
from components.text import part
from storage.records import Run


def check(run: Run) -> None:
    waiting = [node for node in run.nodes if node.status == "proposed"]
    if not waiting or run.status == "cancelled":
        return

    def approve(*typed: str | bool) -> None:
        rows = zip(waiting, typed[0:-1:2], typed[1:-1:2], strict=True)
        questions = {node.id: "" if removed else str(text) for node, text, removed in rows}
        desk().steering.approve(run.id, questions, str(typed[-1]).splitlines())

    reason = next((wave.reason for wave in run.waves if wave.number == waiting[-1].wave), "")
    name = "-".join([run.id, *(f"{node.id}.{node.revision}" for node in waiting)])
    with st.container(key="check"), form(f"check-{name}", border=True, enter_to_submit=False) as fields:
        part("note", reason, "caution", "Check the next questions." if run.rounds > 1 else "Check the plan.")
        for number, node in enumerate(waiting, 1):
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                fields.field(st.text_input, f"Question {number}", node.question, label_visibility="collapsed")
                fields.field(st.checkbox, "Remove")
        hint = "Add questions of your own, one a line"
        fields.field(st.text_area, hint, placeholder=hint, label_visibility="collapsed", height=68)
        fields.submit("Approve and go on", approve, icon=":material/check:")
