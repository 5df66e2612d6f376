"""Under a finished run: the entries that it used, and the searches that they saved."""

import streamlit as st

from agent.text.clean import count
from agent.views import memory_use
from components.server import desk
from components.text import part
from storage.records import Run

MOST_LISTED = 50


def show(run: Run) -> None:
    if not (used := memory_use.used(run)):
        return
    spared = memory_use.spared(run)
    title = f"Memory: {count(len(used), 'entry', 'entries')} used, {count(len(spared), 'search', 'searches')} saved"
    with st.expander(title, icon=":material/database:", key=f"memory-use-{run.id}", on_change="rerun") as panel:
        if panel.open:
            entries = [desk().memory.as_seen(ref) for ref in used[:MOST_LISTED]]
            part("memory.worth", entries, len(used), spared[:MOST_LISTED], run.recording)
