"""Past runs."""

import streamlit as st

from components.run_list import run_list
from components.text import heading

with st.container(key="medium"):
    heading("Runs", "Every question asked, with its tree and its report.")
    run_list()
