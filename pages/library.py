"""A domain's documents."""

import streamlit as st

from components.domain_picker import pick_domain
from components.server import desk
from components.text import empty_state, heading
from components.upload import uploader

with st.container(key="narrow"):
    heading("Library", "Your own documents, for the agent to research in. Each domain has its own.")
    domain = pick_domain()
    uploader(domain)
    if documents := desk().library.documents(domain.name):
        rows = [{"Title": document.title, "Date": document.published, "File": document.name} for document in documents]
        st.dataframe(rows, hide_index=True, placeholder="undated")
    else:
        empty_state("No documents yet", "Add text or Markdown files, and questions in this domain will search them.")
