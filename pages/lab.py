"""Evaluating and training on labelled examples."""

import streamlit as st

from components.domain_picker import pick_domain
from components.lab import experiment, history, new, templates
from components.server import may
from components.text import heading

VIEWS = {"New experiment": new.show, "Experiments": history.show, "Templates": templates.show}

with st.container(key="medium"):
    if experiment_id := st.query_params.get("experiment"):
        experiment.show(experiment_id)
    else:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            heading("Lab", "Measure the agent on your own labelled examples, and let it learn from them.")
            domain = pick_domain()
        view = "Experiments"
        if may("analyst"):
            view = st.segmented_control(
                "View",
                list(VIEWS),
                default="New experiment",
                required=True,
                label_visibility="collapsed",
                key="lab-view",
            )
        VIEWS[view](domain)
