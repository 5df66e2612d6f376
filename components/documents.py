"""A library's documents: a list on the left, the chosen one on the right."""

import streamlit as st

from agent.facades.domains import Domain
from agent.facades.library import Document
from agent.text.clean import count
from components.clickable import clickable
from components.forms import day_input
from components.notices import callback
from components.paging import page_offset
from components.server import desk, may
from components.text import empty_state, part

PAGE = 10


def documents(domain: Domain) -> None:
    library = desk().library
    if not library.count(domain.name):
        empty_state("No documents yet", "Add files or a folder, and questions in this domain will search them.")
        return
    listing, side = st.columns([2, 3], gap="medium")
    with listing:
        words = st.text_input(
            "Find", icon=":material/search:", placeholder="Find by name or title", label_visibility="collapsed"
        )
        total, rows = library.count(domain.name, words=words), st.container(gap="xsmall")
        offset = page_offset(total, PAGE, f"library-{domain.id}-{words}")
        found = library.documents(domain.name, words=words, offset=offset, limit=PAGE)
        chosen = next((item for item in found if item.name == st.session_state.get("document")), None)
        with rows:
            part("muted", count(total, "document"))
            if found and (picked := clickable("documents", "library.documents", found, chosen or found[0])):
                st.session_state["document"] = picked
                st.rerun()
    if found:
        with side, st.container(border=True):
            _document(chosen or found[0], domain)


def _document(document: Document, domain: Domain) -> None:
    library, key = desk().library, f"date-{domain.id}-{document.source_id}"

    def redate() -> None:
        library.set_date(document.name, st.session_state[key], domain.name)

    with st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
        part("library.title", document)
        if may("analyst"):
            saving = callback(redate, done="The date is saved.")
            day_input("Date", document.published, key=key, on_change=saving, width=160)
            with st.popover("Remove", icon=":material/delete:", key=f"remove-{key}"):
                part("muted", "Runs and memory entries that cite it keep their copy.")
                removing = callback(library.remove, document.name, domain.name, done="Removed.")
                st.button("Remove from the library", type="primary", on_click=removing)
    if stored := library.source(document.source_id):
        part("source", stored)
