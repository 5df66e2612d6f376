"""The progress of a rebuild of the vector index."""

import streamlit as st

from components.server import desk


def rebuilding() -> None:
    with st.container():
        if desk().setup.index_progress():
            _bar()


@st.fragment(run_every=0.5)
def _bar() -> None:
    if progress := desk().setup.index_progress():
        done, total = progress
        st.progress(done / total, f"Rebuilding the index from the database: {done:,} of {total:,}. Nothing is lost.")
