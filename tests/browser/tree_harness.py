"""A small app around the tree, under the dashboard's content security policy.

Query parameters: `nodes` to start with, `grow` (one more on each rerun, up to any value given),
`markup` and `width`.
"""

import random

import streamlit as st
from starlette.middleware import Middleware
from starlette.middleware.base import BaseHTTPMiddleware, RequestResponseEndpoint
from starlette.requests import Request
from starlette.responses import Response

from components.clickable import clickable
from components.tree import routes, tree
from storage.records import NodeCard, Wave

CSP = (
    "default-src 'self'; img-src 'self' data: blob:; style-src 'self' 'unsafe-inline'; "
    "script-src 'self' 'unsafe-inline' 'unsafe-eval' 'wasm-unsafe-eval' blob:; font-src 'self' data:; "
    "connect-src 'self' ws: wss:"
)
MARKUP = "from $5 to $7 billion ![](http://127.0.0.1:9/x) :red[x] <b>b</b> </script><img src=/requested> &amp;"
SAMPLES = [
    ("Who supplies the cells for Norvane's grid batteries, and who owns that supplier?", "", "working"),
    ("Which company makes Norvane's battery cells?", "Halden Cellworks", "answered"),
    ("When did Norvane sign its supply contract?", "March 2021", "answered"),
    ("How large is the contract, and how long does it run?", "", "working"),
    ("Who owns Halden Cellworks?", "Tessaly Holdings, since the 2022 buyout", "answered"),
    ("Did the regulator attach conditions to the takeover?", "", "not_found"),
    ("ハルデン社の電池セルの年間生産能力はどれくらいですか？", "4.2 GWh", "answered"),
    ("What does registry.example/filings/2023/halden-cellworks-annual-report-final.pdf say?", "", "failed"),
    ("Who sits on Tessaly's board?", "", "open"),
    ("Does Tessaly hold stakes in rival suppliers?", "", "proposed"),
    ("What is Norvane's share price?", "", "pruned"),
    ("Where are the cells shipped from?", "", "skipped"),
]
REASONS = [
    "Find the supplier and the terms of the deal",
    "The supplier is known, but not its owner",
    "Sources disagree",
]


def sample_tree(size: int, count: int) -> tuple[list[NodeCard], list[Wave]]:
    """The first `count` nodes of a tree whose waves suit one of `size` nodes."""
    chance = random.Random(3)
    per_wave = max(4, size // 5)
    nodes: list[NodeCard] = []
    for index in range(count):
        wave = 0 if index == 0 else 1 if index < 5 else 2 + (index - 5) // per_wave
        reach = 2 if wave > 2 and index % 7 == 3 else 1
        parents = [node.id for node in nodes if node.wave == wave - reach]
        question, answer, status = SAMPLES[index and 1 + (index - 1) % (len(SAMPLES) - 1)]
        fields = {
            "id": f"n{index}",
            "parent": chance.choice(parents) if parents else None,
            "wave": wave,
            "question": question if index < 13 else f"{question} (#{index})",
            "answer": answer,
            "status": status,
            "from_memory": index % 11 == 2,
            "by_analyst": index % 22 == 6,
        }
        nodes.append(NodeCard.model_validate(fields))
    return nodes, [Wave(number=n, reason=REASONS[(n - 1) % 3]) for n in range(1, nodes[-1].wave + 1)]


@st.fragment(run_every=0.3)
def live() -> None:
    state, params = st.session_state, st.query_params
    size = int(params.get("nodes", 13))
    state.reruns = state.get("reruns", 0) + 1
    grown = min(state.reruns, int(params["grow"] or state.reruns)) if "grow" in params else 0
    nodes, waves = sample_tree(size, size + grown)
    if "markup" in params:
        nodes[1] = nodes[1].model_copy(update={"question": MARKUP, "answer": MARKUP})
        waves[0] = Wave(number=1, reason=MARKUP)

    with st.container(width=int(params.get("width", 900))):
        chosen = tree(nodes, waves, selected=state.get("selected"), key="tree")
    state.changes = state.get("changes", 0) + (chosen != state.get("selected"))
    state.selected = chosen
    st.text(f"chosen={chosen} changes={state.changes};")
    st.text(f"reruns={state.reruns}")
    st.text_input("Inside")
    clickable("size", "muted", f"{len(nodes)} nodes")


def main() -> None:
    st.set_page_config(page_title="Tree harness", layout="wide")
    live()
    st.text_input("Outside")
    st.button("Select the root", type="primary", on_click=lambda: st.session_state.update(selected="n0"))


async def add_policy(request: Request, call_next: RequestResponseEndpoint) -> Response:
    response = await call_next(request)
    response.headers["Content-Security-Policy"] = CSP
    return response


app = st.App(main, routes=routes(), middleware=[Middleware(BaseHTTPMiddleware, dispatch=add_policy)])
