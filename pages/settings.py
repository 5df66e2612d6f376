"""The model and the search."""

import streamlit as st

from components import settings_forms
from components.text import heading

with st.container(key="narrow"):
    heading("Settings", "Keys are kept in one file that only you can read. They never reach a run, an export or a log.")
    settings_forms.model()
    settings_forms.search()
    settings_forms.tools()
    settings_forms.media()
    settings_forms.memory()
