"""How a domain's memory has grown and been used."""

import streamlit as st

from agent.facades.domains import Domain
from agent.views.growth_figure import figure
from components.server import desk
from components.text import empty_state


def show(domain: Domain) -> None:
    growth = desk().browse.growth(domain.name)
    if not growth.changes:
        empty_state("Nothing to chart yet", "The chart begins with the first approved entry.")
        return
    with st.container(horizontal=True):
        st.metric("Approved entries", f"{sum(change for _, _, change in growth.changes):,}", border=True)
        st.metric("Uses by runs", f"{sum(growth.uses.values()):,}", border=True)
        st.metric("Waiting for review", f"{desk().review.count(domain=domain.name):,}", border=True)
    st.plotly_chart(figure(growth), config={"displayModeBar": False})
