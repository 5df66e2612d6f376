"""Creating, renaming and describing domains."""

import streamlit as st

from agent.facades.domains import LONGEST_NAME, Domain
from components.notices import attempt
from components.server import desk
from components.text import part


def show(domain: Domain) -> None:
    part("muted", "Each domain has its own memory and library. A run sees one domain, and nothing of the others.")
    current, new = st.columns(2, gap="medium")
    with current, st.form(f"domain-form-{domain.id}"):
        st.subheader("This domain", anchor=False)
        name = st.text_input("Name", domain.name, max_chars=LONGEST_NAME)
        description = st.text_area(
            "Description", domain.description, placeholder="What is researched here, and for whom"
        )
        if st.form_submit_button("Save", type="primary"):
            attempt(desk().domains.update, domain.name, new_name=name, description=description, done="Saved.")
            st.rerun()
    with new, st.form(f"new-domain-{len(desk().domains.all())}"):
        st.subheader("A new domain", anchor=False)
        name = st.text_input("Name of the new domain", max_chars=LONGEST_NAME)
        description = st.text_area("Description of the new domain")
        if st.form_submit_button("Create"):
            if attempt(desk().domains.create, name, description, done="Created. It starts empty."):
                st.session_state["domain"] = desk().domains.get(name).id
            st.rerun()
