"""Long lists, a page at a time."""

import streamlit as st

from components.text import part


def page_offset(total: int, size: int, name: str) -> int:
    """Draws the pager, if the list needs one. Returns the position of the page's first item."""
    key, last = f"page-{name}", max(0, (total - 1) // size)
    page: int = min(st.session_state.get(key, 0), last)
    if last:
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            part("muted", f"{page * size + 1:,} to {min(total, (page + 1) * size):,} of {total:,}")
            for title, target in (("Previous", page - 1), ("Next", page + 1)):
                off = not 0 <= target <= last
                st.button(
                    title, key=f"{key}-{title}", disabled=off, on_click=st.session_state.update, args=({key: target},)
                )
    return page * size
