"""The gate: nothing is remembered until it is approved here."""

import streamlit as st

from components.review_queue import review_queue
from components.text import heading

with st.container(key="medium"):
    heading("Review", "The agent remembers only what you approve. Edit anything before you do.")
    review_queue()
