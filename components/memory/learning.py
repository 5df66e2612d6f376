"""Consolidating a domain's runs, and how its cases are chosen."""

import streamlit as st

from agent.facades.domains import Domain
from agent.text.clean import count
from agent.views import lab
from components.lab.new import start
from components.server import desk
from components.text import part


def show(domain: Domain) -> None:
    consolidating, cases = st.columns([3, 2], gap="medium")
    with consolidating, st.container(border=True):
        st.subheader("Consolidate", anchor=False)
        planned = desk().lab_plans.consolidation(domain.name)
        unread = len(planned.experiment.sources)
        part(
            "muted",
            "Rewrites the rules from the steps of new runs, draws insights from those rated good, and merges rules that"
            " say the same. You review every change. "
            + (f"It has {count(unread, 'run')} to read." if unread else "No run is new, so it would only merge."),
        )
        start(planned, "Consolidate")
    with cases, st.container(border=True):
        st.subheader("Cases", anchor=False)
        part(
            "muted",
            "Rating a run proposes it as a case: its question, its plan and how that went. The planner gets four.",
        )
        part("note", lab.retriever(desk().lab.retriever(domain.name)), "memory")
