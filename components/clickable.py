"""A template's HTML, whose links answer without a reload of the page."""

from typing import Any

import streamlit as st

from agent.views import html
from components import in_order

_component = st.components.v2.component(
    "memento_clickable",
    html='<div class="md-clickable"></div>',
    js=in_order.script("clickable.js"),
    isolate_styles=False,
)


def clickable(key: str, macro: str, *arguments: Any) -> str | None:
    """Returns the `data-pick` or `data-cite` of what was just clicked."""
    data = in_order.numbered(key, html.part(macro, *arguments))
    picked = _component(key=key, data=data, on_picked_change=lambda: None).get("picked")
    return str(picked) if picked else None
