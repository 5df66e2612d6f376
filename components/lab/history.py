"""A domain's experiments."""

import streamlit as st

from agent.facades.domains import Domain
from agent.views import lab
from components.paging import page_offset
from components.server import desk
from components.text import empty_state, part

PAGE = 15


def show(domain: Domain) -> None:
    found = [item for item in desk().lab.all() if item.domain_id == domain.id]
    if not found:
        empty_state("No experiments in this domain yet", "Start one from a file of questions with known answers.")
    rows, start = st.container(), page_offset(len(found), PAGE, "experiments")
    for item in found[start : start + PAGE]:
        with rows.container(border=True, horizontal=True, vertical_alignment="center", wrap=False):
            part("lab.row", item, lab.title(item), lab.doing(desk().lab.progress(item.id)))
            st.button("Open", key=f"open-{item.id}", on_click=st.query_params.update, kwargs={"experiment": item.id})
