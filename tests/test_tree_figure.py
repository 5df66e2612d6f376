"""The tree's layout and the data handed to the browser."""

import json
import random
from typing import Any

import pytest

from agent.views.tree_figure import TEXT_LIMIT, tree_data
from storage.records import NodeCard, Wave


def card(name: str, parent: str | None, wave: int, **fields: Any) -> NodeCard:
    return NodeCard(id=name, parent=parent, wave=wave, **{"question": f"{name}?", "status": "open", **fields})


def random_tree(seed: int, size: int) -> list[NodeCard]:
    """Any node may gain a child at any time, in any later wave: wilder than a real run."""
    chance = random.Random(seed)
    nodes = [card("root", None, 0)]
    for index in range(1, size):
        parent = chance.choice(nodes)
        nodes.append(card(f"n{index}", parent.id, parent.wave + chance.choice([1, 1, 1, 2, 3])))
    return nodes


def places(nodes: list[NodeCard]) -> list[tuple[int, int]]:
    return [(node["column"], node["row"]) for node in tree_data(nodes, [])["nodes"]]


@pytest.mark.parametrize("seed", range(10))
def test_nodes_never_overlap_and_never_move(seed: int) -> None:
    nodes = random_tree(seed, 200)
    final = places(nodes)
    assert len(set(final)) == len(nodes)
    assert [column for column, _ in final] == [node.wave for node in nodes]
    assert min(row for _, row in final) == 0
    for count in range(1, len(nodes), 7):
        assert places(nodes[:count]) == final[:count]


def test_a_change_of_status_or_text_moves_nothing() -> None:
    nodes = random_tree(0, 41)
    assert places([node.model_copy(update={"status": "pruned", "answer": "x" * 999}) for node in nodes]) == places(
        nodes
    )


def test_an_only_child_sits_level_with_its_parent() -> None:
    nodes = [card("root", None, 0), card("a", "root", 1), card("b", "root", 1), card("c", "b", 2)]
    assert places(nodes) == [(0, 0), (1, 0), (1, 1), (2, 1)]


def test_every_wave_up_to_the_last_has_a_column() -> None:
    data = tree_data([card("root", None, 0), card("a", "root", 2)], [Wave(number=2, reason="A gap remains")])
    assert data["columns"] == [
        {"title": "Question", "reason": ""},
        {"title": "Wave 1", "reason": ""},
        {"title": "Wave 2", "reason": "A gap remains"},
    ]


def test_text_is_kept_as_typed_and_out_of_the_figure() -> None:
    text = "<b>$5 and $7</b> 電池"
    data = json.loads(json.dumps(tree_data([card("root", None, 0, question=text, answer=text, from_memory=True)], [])))
    (node,) = data["nodes"]
    assert (node["question"], node["answer"], node["badges"]) == (text, text, ["memory"])
    assert "$5" not in json.dumps(data["figure"])


def test_very_long_text_is_clipped() -> None:
    (node,) = tree_data([card("root", None, 0, question="x" * 20_000)], [])["nodes"]
    assert node["question"] == "x" * (TEXT_LIMIT - 1) + "…"


def test_an_empty_tree_is_no_error() -> None:
    assert tree_data([], [])["nodes"] == []
