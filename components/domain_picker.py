"""Choosing a domain. The choice follows the user from page to page."""

import streamlit as st

from agent.facades.domains import GENERAL, SAMPLE, Domain
from components.server import desk


def pick_domain(*, width: int = 220, labelled: bool = True) -> Domain:
    domains = {domain.id: domain for domain in desk().domains.all()}
    chosen = st.session_state.get("domain") or _first_choice(list(domains.values()))
    # The names are in the key because Streamlit keeps a choice by its text, which a rename changes.
    key = f"domain-{chosen}-{hash(tuple(domains.values()))}"
    st.session_state["domain"] = chosen = st.selectbox(
        "Domain",
        list(domains),
        list(domains).index(chosen),
        format_func=lambda domain_id: domains[domain_id].name,
        key=key,
        on_change=lambda: st.session_state.update(domain=st.session_state[key]),
        width=width,
        label_visibility="visible" if labelled else "collapsed",
    )
    return domains[chosen]


def _first_choice(domains: list[Domain]) -> int:
    """Where the user last worked. A newcomer with no sources of their own lands on the sample."""
    if latest := [run for run in desk().runs.summaries(2) if not run.recording]:
        return latest[0].domain_id
    if desk().setup.settings.web_provider or desk().library.count():
        return GENERAL
    return next((domain.id for domain in domains if domain.name == SAMPLE), GENERAL)
