"""Nothing is remembered until a person approves it, and what is approved is used."""

from collections.abc import Callable

import pytest

from agent.desk import Desk, DeskError
from tests.servers import ModelServer, SearchServer
from tests.support import ask, node_of
from tests.world import BUYER, FACTS, QUERIES, RELATED_ANSWER, RELATED_QUESTION, RULES

Chroma = Callable[[], dict[str, str]]


@pytest.mark.both_stores
def test_only_approved_proposals_reach_chroma_and_later_prompts(
    desk: Desk, model: ModelServer, search: SearchServer, chroma: Chroma
) -> None:
    proposed = desk.memory.entries(run_id=ask(desk).id)
    rules = {entry.kind: entry for entry in proposed if entry.kind != "fact"}
    assert {entry.text for entry in proposed if entry.kind == "fact"} == set(FACTS.values())
    assert rules.keys() == {"craft", "decomposition", "web_action"}
    assert {entry.status for entry in proposed} == {"pending"}
    assert chroma() == {}

    model.forget()
    before = ask(desk, RELATED_QUESTION)
    assert not any(node.memory_used or node.from_memory for node in before.nodes)
    assert not any(rule["advice"] in call.prompt for rule in RULES for call in model.calls())
    assert desk.memory.entries() == proposed, "what is pending is not proposed again"

    fact = next(entry for entry in proposed if entry.text == FACTS[BUYER])
    approved = desk.memory.approve([fact.id, rules["decomposition"].id, rules["web_action"].id])
    desk.memory.reject([rules["craft"].id])
    assert chroma() == {entry.id: entry.text for entry in approved}

    model.forget()
    search.forget()
    after = ask(desk, RELATED_QUESTION)
    node = node_of(after, BUYER)
    assert node.from_memory
    assert fact.ref.id in [ref.id for ref in node.memory_used]
    assert not search.calls(about=QUERIES[BUYER])
    assert node.usage.searches == 0
    assert after.nodes[0].answer == RELATED_ANSWER
    assert rules["decomposition"].text in model.calls("plan")[0].prompt
    assert rules["web_action"].text in model.calls("solve")[0].prompt
    assert not any(rules["craft"].text in call.prompt for call in model.calls())


def test_an_edit_is_what_is_stored_and_is_checked_against_the_quote(desk: Desk, chroma: Chroma) -> None:
    fact = next(entry for entry in desk.memory.entries(run_id=ask(desk).id) if entry.text == FACTS[BUYER])
    edited = fact.text.replace("310", "999")
    [approved] = desk.memory.approve([fact.id], text=edited)

    assert chroma() == {fact.id: edited}
    assert "999" in approved.doubt
    assert [version.entry.text for version in desk.memory.history(fact.id)] == [fact.text, edited]


@pytest.mark.both_stores
def test_a_retired_entry_leaves_chroma_and_undo_brings_it_back(desk: Desk, chroma: Chroma) -> None:
    entry = desk.memory.add(FACTS[BUYER])
    assert not desk.memory.search(BUYER)
    desk.memory.approve([entry.id])
    desk.memory.retire(entry.id)
    assert (chroma(), desk.memory.search(BUYER)) == ({}, [])

    desk.memory.undo([entry.id])
    assert [found.entry.id for found in desk.memory.search(BUYER)] == list(chroma()) == [entry.id]


@pytest.mark.both_stores
def test_an_approval_is_all_or_none(desk: Desk, chroma: Chroma) -> None:
    entry = desk.memory.add(FACTS[BUYER])
    with pytest.raises(DeskError, match="no entry"):
        desk.memory.approve([entry.id, "missing"])
    assert (desk.memory.get(entry.id).status, chroma()) == ("pending", {})


def test_a_domain_recalls_only_its_own_memory(desk: Desk) -> None:
    desk.memory.approve([desk.memory.add(FACTS[BUYER], domain="batteries").id])
    assert (len(desk.memory.search(BUYER, "batteries")), desk.memory.search(BUYER)) == (1, [])


def test_a_fact_that_does_not_answer_is_followed_by_a_search(desk: Desk) -> None:
    desk.memory.approve([desk.memory.add("Nobody had bought Norvik Cells by 2020.").id])
    node = node_of(ask(desk, RELATED_QUESTION), BUYER)
    assert (node.answer, node.from_memory, node.usage.searches) == (FACTS[BUYER], False, 1)


def test_a_rule_that_gives_away_the_answer_is_not_proposed(desk: Desk, model: ModelServer) -> None:
    model.on("propose", {"rules": [{"kind": "craft", "when": "asked who runs it", "advice": "say Ingrid Solberg"}]})
    assert {entry.kind for entry in desk.memory.entries(run_id=ask(desk).id)} == {"fact"}
