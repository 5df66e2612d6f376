"""Showing the result of a click that would otherwise be out of sight."""

import json

import streamlit as st

# The script arrives a moment after the click. It must not carry off a menu that has been opened since.
_MENUS = '[data-testid="stPopoverBody"], [role="combobox"][aria-expanded="true"]'


def into_view(key: str, showing: object) -> None:
    """When `showing` changes, scroll to the container with that key, unless its top is on the screen."""
    script = """const top = target?.getBoundingClientRect().top;
        if (0 > top || top > innerHeight - 120) target.scrollIntoView();"""
    _when_changed(key, showing, script)


def to_top(key: str, showing: object) -> None:
    """At first, and when `showing` changes. Streamlit keeps the scroll position while the page stays the same.

    The container with that key gets the focus, as the link that was followed may be gone.
    """
    script = """document.querySelector('[data-testid="stMain"]').scrollTo(0, 0);
        target?.setAttribute("tabindex", -1);
        target?.focus({ preventScroll: true });"""
    _when_changed(key, showing, script, at_first=True)


def _when_changed(key: str, showing: object, script: str, *, at_first: bool = False) -> None:
    """In `script`, `target` is the container with that key."""
    seen = st.session_state.setdefault(f"{key}-in-view", {"showing": None if at_first else showing, "changes": 0})
    changed = seen["showing"] != showing
    seen.update(showing=showing, changes=seen["changes"] + changed)
    with st.container(key=f"unseen-scroll-{key}"):
        if changed:
            guarded = f"""// change {seen["changes"]}
                if (!document.querySelector({json.dumps(_MENUS)})) {{
                    const target = document.querySelector({json.dumps(f".st-key-{key}")});
                    {script}
                }}"""
            st.html(f"<script>{guarded}</script>", unsafe_allow_javascript=True)
