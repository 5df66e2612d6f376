"""The dashboard and the HTTP API. Start them with `memento`, or with `streamlit run app.py`."""

import streamlit as st
from starlette.middleware import Middleware

from components import server, sessions, shell, sign_in, tour, tree
from components.guard import Guard
from components.run import stream

ICONS = {
    "research": "account_tree",
    "check": "fact_check",
    "runs": "history",
    "review": "rule",
    "memory": "neurology",
    "library": "library_books",
    "lab": "science",
    "settings": "tune",
    "account": "account_circle",
}


def main() -> None:
    shell.dress()
    if not server.visitor_role():
        doors = [st.Page(sign_in.closed, title="Sign in", url_path=name, default=name == "research") for name in ICONS]
        door = st.navigation(doors, position="hidden")
        shell.keep_drafts()
        door.run()
        return
    shell.warn_of_full_disk()
    pending = server.desk().memory.pending_count()
    titles = {"review": f"Review ({pending:,})"} if pending else {}
    hidden = {"settings": not server.may("admin"), "account": not server.deployment().signs_in}
    pages = [
        st.Page(
            f"pages/{name}.py",
            title=titles.get(name, name.title()),
            icon=f":material/{icon}:",
            default=name == "research",
            visibility="hidden" if hidden.get(name) else "visible",
        )
        for name, icon in ICONS.items()
    ]
    page = st.navigation(pages, position="top")
    shell.keep_drafts()
    if not tour.bar():
        page.run()
    server.first_page.set()


# Navigation lives inside an st.App, so that a deep link cannot reach a page without passing through it.
app = st.App(
    main,
    secrets=sign_in.streamlit_secrets(),
    lifespan=server.lifespan,
    routes=[*tree.routes(), *stream.routes(), *sessions.routes(), server.api()],
    middleware=[
        Middleware(Guard, server.deployment().public_url),
        Middleware(sign_in.WayBack),
        Middleware(sessions.SessionCheck),
    ],
    on_script_error=shell.on_error,
)
