"""What surrounds every page: styles, notices and the last resort for errors."""

from pathlib import Path

import streamlit as st

from agent.config.settings import on_screen
from agent.desk import DeskError
from agent.views import html
from components import drafts, notices
from components.server import deployment, desk, visitor_role
from components.text import label, problem

STATIC = Path(__file__).parent / "static"
_ON_EVERY_PAGE = ("single_click.js", "top_link.js", "show_in_tree.js", "viewer.js")


def dress() -> None:
    st.set_page_config(page_title="Memento Desk", page_icon=str(STATIC / "icon.svg"), layout="wide")
    st.logo(str(STATIC / "logo.svg"), size="large")
    st.html(f"<style>{html.stylesheet()}{(STATIC / 'app.css').read_text('utf-8')}</style>")
    with st.container(key="unseen-script"):
        for name in [*_ON_EVERY_PAGE, *["signed_out.js"] * deployment().signs_in]:
            st.html(f"<script>{(STATIC / name).read_text('utf-8')}</script>", unsafe_allow_javascript=True)
    with st.container():
        notices.show()


def keep_drafts() -> None:
    """After `st.navigation`. It asks for a rerun, and one that is asked for any sooner goes to the front page."""
    with st.container(key="unseen-keeper"):
        drafts.keep_for(desk().actor if visitor_role() else "")


def warn_of_full_disk() -> None:
    with st.container():
        try:
            desk().setup.check_room()
        except DeskError as error:
            problem(error)


def on_error(error: Exception) -> bool:
    """Streamlit has logged the traceback; the page gets a sentence."""
    if isinstance(error, DeskError):
        st.error(label(on_screen(str(error))))
    else:
        st.error("Something went wrong on this page. Your data is safe. Reload to go on.")
    return True
