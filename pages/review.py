"""The gate: nothing is remembered until it is approved here."""

import streamlit as st

from components.review_queue import review_queue
from components.server import may
from components.text import heading

with st.container(key="medium"):
    yours = "The agent remembers only what you approve. Edit anything before you do."
    heading("Review", yours if may("reviewer") else "The agent remembers only what a reviewer approves.")
    review_queue()
