"""The dashboard. Start it with `memento`, or with `streamlit run app.py`."""

import streamlit as st
from starlette.middleware import Middleware

from components import server, shell, tree


def main() -> None:
    shell.dress()
    pending = server.desk().memory.pending_count()
    pages = [
        st.Page("pages/research.py", title="Research", icon=":material/account_tree:", default=True),
        st.Page("pages/runs.py", title="Runs", icon=":material/history:"),
        st.Page("pages/review.py", title=f"Review ({pending:,})" if pending else "Review", icon=":material/rule:"),
        st.Page("pages/memory.py", title="Memory", icon=":material/neurology:"),
        st.Page("pages/library.py", title="Library", icon=":material/library_books:"),
        st.Page("pages/lab.py", title="Lab", icon=":material/science:"),
        st.Page("pages/settings.py", title="Settings", icon=":material/tune:"),
    ]
    st.navigation(pages, position="top").run()
    server.first_page.set()


# Navigation lives inside an st.App, so that a deep link cannot reach a page without passing through it.
app = st.App(
    main,
    lifespan=server.lifespan,
    routes=tree.routes(),
    middleware=[Middleware(server.SecurityHeaders)],
    on_script_error=shell.on_error,
)
