"""A template's HTML, whose links answer without a reload of the page."""

from pathlib import Path
from typing import Any

import streamlit as st

from agent.views import html

_component = st.components.v2.component(
    "memento_clickable",
    html='<div class="md-clickable"></div>',
    js=(Path(__file__).parent / "static" / "clickable.js").read_text("utf-8"),
    isolate_styles=False,
)


def clickable(key: str, macro: str, *arguments: Any) -> str | None:
    """Returns the `data-pick` or `data-cite` of what was just clicked."""
    picked = _component(key=key, data=html.part(macro, *arguments), on_picked_change=lambda: None).get("picked")
    return str(picked) if picked else None
