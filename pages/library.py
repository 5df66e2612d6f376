"""A domain's documents."""

import streamlit as st

from components import upload
from components.documents import documents
from components.domain_picker import pick_domain
from components.server import may
from components.text import heading

with st.container(key="wide"):
    with st.container(horizontal=True, vertical_alignment="bottom"):
        heading("Library", "Your own documents, for the agent to research in. Each domain has its own.")
        domain = pick_domain()
    if may("analyst"):
        files, folder = st.columns(2)
        with files:
            upload.uploader(domain)
        with folder:
            upload.uploader(domain, folder=True)
    with st.container():
        upload.remarks()
    documents(domain)
