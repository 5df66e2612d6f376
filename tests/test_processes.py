"""Several processes on one data folder, and processes that die."""

import json
from collections.abc import Callable

import pytest

from agent.desk import Desk
from tests.servers import ModelServer, SearchServer, until
from tests.support import Cli
from tests.world import ANSWER, BUYER, CHIEF, FACTS, QUESTION, WAVE_1


def test_a_kill_in_wave_two_costs_only_the_call_in_flight(
    cli: Cli, desk: Desk, model: ModelServer, search: SearchServer
) -> None:
    hold = model.hold("solve", about=CHIEF, times=1)
    process = cli.start("ask", QUESTION)
    hold.wait()
    process.kill()

    run = desk.runs.wait(desk.runs.summaries()[0].id)
    assert (run.status, run.nodes[0].answer) == ("done", ANSWER)
    assert sorted(call.about for call in model.calls("solve")) == sorted([*WAVE_1, CHIEF, CHIEF])
    assert len(model.calls("plan")) == 1
    assert run.usage.searches == len(search.calls()) == 5


def test_a_command_hands_runs_indexing_and_searches_to_the_owner(
    cli: Cli, desk: Desk, model: ModelServer, chroma: Callable[[], dict[str, str]], monkeypatch: pytest.MonkeyPatch
) -> None:
    desk.start_workers()
    assert desk.setup.owns_home()
    assert desk.setup.settings.model == "scripted"
    # The command could neither research nor embed this way unnoticed.
    monkeypatch.setenv("MEMENTO_MODEL", "the-commands-own")
    monkeypatch.setenv("MEMENTO_EMBEDDINGS", "openai:the-commands-own")

    run = cli.json("ask", QUESTION)
    fact = next(entry["id"] for entry in run["proposals"] if entry["text"] == FACTS[BUYER])
    cli.json("memory", "approve", fact)

    assert run["answer"] == ANSWER
    assert chroma() == {fact: FACTS[BUYER]}
    assert [entry["id"] for entry in cli.json("memory", "search", BUYER)] == [fact]
    assert {call.body["model"] for call in model.calls()} == {"scripted"}


@pytest.mark.slow
def test_a_command_takes_over_when_the_owner_exits(cli: Cli, desk: Desk, model: ModelServer) -> None:
    assert desk.setup.owns_home()
    process = cli.start("ask", QUESTION, "--json")
    until(lambda: "Another Memento Desk process" in process.said)
    assert not model.calls()
    desk.close()

    assert json.loads(process.finish().stdout)["answer"] == ANSWER


def test_a_waiting_process_finishes_the_run_of_an_owner_that_was_killed(
    cli: Cli, desk: Desk, model: ModelServer
) -> None:
    hold = model.hold("solve", about=CHIEF, times=1)
    owner = cli.start("ask", QUESTION)
    hold.wait()
    desk.start_workers()
    assert not desk.setup.owns_home()
    owner.kill()

    assert desk.runs.wait(desk.runs.summaries()[0].id).nodes[0].answer == ANSWER
