"""Past runs."""

import streamlit as st

from components.ask import open_run
from components.server import desk
from components.text import empty_state, heading, part

with st.container(key="narrow"):
    heading("Runs", "Every question asked, with its tree and its report.")
    runs, domains = desk().runs.summaries(), desk().domains.names()
    if not runs:
        empty_state("No runs yet", "Ask a question on the Research page. It will be kept here.")
    for run in runs:
        with st.container(border=True, horizontal=True, vertical_alignment="center", wrap=False):
            part("run.row", run, domains[run.domain_id])
            if st.button("Open", key=f"open-{run.id}"):
                open_run(run.id)
