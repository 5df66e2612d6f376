"""Adding files to a library from the browser."""

import streamlit as st

from agent.facades.domains import Domain
from agent.facades.library import Added
from agent.sources.files import SUFFIXES
from agent.text.clean import count
from components.notices import tell
from components.server import desk
from components.text import label, part


def uploader(domain: Domain) -> None:
    batch = st.session_state.setdefault("uploads", 0)  # a new key empties the widget
    chosen = st.file_uploader("Add documents", list(SUFFIXES), accept_multiple_files=True, key=f"upload-{batch}")
    if chosen:
        bar = st.progress(0.0)

        def progress(done: int, total: int, name: str) -> None:
            bar.progress(done / total, label(f"Reading {name}"))

        results = desk().library.upload([(file.name, file.getvalue()) for file in chosen], domain.name, progress)
        st.session_state.update(uploads=batch + 1, refused=[result for result in results if result.error])
        if added := sum(not result.error for result in results):
            tell(f"{count(added, 'document')} added.")
        st.rerun()
    refused: list[Added] = st.session_state.pop("refused", [])
    for result in refused:
        part("note", result.error, "bad", f"{result.name} was not added.")
