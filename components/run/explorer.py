"""The tree, with the selected node's inspector beside it."""

from collections.abc import Sequence
from contextlib import nullcontext

import streamlit as st

from components.run.calls import screenshots
from components.server import desk
from components.text import part
from components.tree import tree
from storage.records import Node, NodeCard, Run, Wave

HEIGHT = 470


def explorer(run: Run, cards: Sequence[NodeCard], waves: Sequence[Wave], key: str, selected: str) -> Node:
    """The cards may be from an earlier moment. A node that was not yet as it is now shows only its card."""
    graph, side = st.columns([2.1, 1])
    with graph:
        chosen = tree(cards, waves, selected=selected, key=key, height=HEIGHT)
    card = next((card for card in cards if card.id == chosen), cards[0])
    node = run.node(card.id)
    with side, st.container(border=True, height=HEIGHT):
        if card == node.card() and node.status != "pruned":
            # What the browser sees leads while it works, and the answer afterwards.
            above = st.container() if node.next_move and node.next_move.page else None
            part("run.node", node, [desk().memory.as_seen(ref) for ref in node.memory_used])
            with above or nullcontext():
                screenshots(run, node)
        else:
            part("run.card", card)
    return node
