"""Wrong keys, rate limits, outages and empty searches; and where keys are kept."""

import stat
from pathlib import Path

import pytest

from agent.desk import Desk
from tests.servers import Fault, ModelServer, SearchServer, turn
from tests.support import MODEL_KEY, SEARCH_KEY, ask, node_of
from tests.world import ANSWER, BUYER, CHIEF, FACTORY, FACTS, QUERIES, QUESTION, STAFF


@pytest.mark.parametrize(("provider", "variable"), [("model", "OPENAI_API_KEY"), ("search", "TAVILY_API_KEY")])
def test_a_wrong_key_is_named_at_once_and_the_run_resumes_with_a_new_one(
    desk: Desk, request: pytest.FixtureRequest, monkeypatch: pytest.MonkeyPatch, provider: str, variable: str
) -> None:
    server = request.getfixturevalue(provider)
    monkeypatch.delenv(variable)
    monkeypatch.setenv("MEMENTO_RETRY_SECONDS", "30")
    desk.setup.save(**{variable.lower(): "wrong-key"})
    refusal = server.on("*", Fault(401))
    run = ask(desk)
    assert (run.status, len(server.calls())) == ("failed", 1)
    assert variable in run.error
    assert "Settings page" in run.error

    refusal.remove()
    desk.setup.save(**{variable.lower(): "right-key"})
    desk.runs.resume(run.id)
    assert desk.runs.wait(run.id).nodes[0].answer == ANSWER
    assert server.calls()[-1].headers["authorization"] == "Bearer right-key"


def test_a_rate_limit_in_a_wave_is_waited_out(desk: Desk, model: ModelServer, search: SearchServer) -> None:
    limit = Fault(429, "Slow down", {"Retry-After": "1.5"})
    model.on("solve", limit, about=BUYER, times=1)
    search.on("search", limit, about=QUERIES[STAFF], times=1)
    run = ask(desk)

    assert {node.status for node in run.nodes} == {"answered"}
    for refused, again in (model.calls("solve", about=BUYER), search.calls(about=QUERIES[STAFF])):
        assert again.started - refused.started >= 1.5


def test_an_outage_stops_the_run_and_resuming_repeats_nothing(
    desk: Desk, model: ModelServer, search: SearchServer
) -> None:
    outage = [model.on("solve", Fault(503, "Overloaded"), about=CHIEF), model.on("ping", Fault(503))]
    run = ask(desk)
    assert run.status == "failed"
    assert "503: Overloaded" in run.error
    assert node_of(run, BUYER).status == "answered"

    for rule in outage:
        rule.remove()
    model.forget()
    desk.runs.resume(run.id)
    run = desk.runs.wait(run.id)
    assert (run.status, run.error, run.nodes[0].answer) == ("done", "", ANSWER)
    assert [call.about for call in model.calls("solve")] == [CHIEF]
    assert run.usage.searches == len(search.calls()) == 5


def test_a_search_outage_is_not_passed_off_as_nothing_found(desk: Desk, search: SearchServer) -> None:
    search.on("search", Fault(502), about=QUERIES[FACTORY])
    run = ask(desk)
    assert (run.status, run.report) == ("failed", None)
    assert "Tavily is failing (502)" in run.error


def test_a_refused_first_query_does_not_strand_the_run(desk: Desk, search: SearchServer) -> None:
    search.on("search", Fault(400, "Query is invalid"), about=QUESTION)
    run = ask(desk)
    assert (run.status, run.nodes[0].answer) == ("done", ANSWER)
    assert "Query is invalid" in run.warnings[0]


def test_a_page_that_cannot_be_read_is_told_to_the_solver(desk: Desk, model: ModelServer, search: SearchServer) -> None:
    search.on("extract", {"results": [], "failed_results": [{"url": "", "error": "Blocked"}]})
    model.on("solve", turn("SCRAPE_RESULTS", "1"), about=STAFF, times=1)
    assert ask(desk).status == "done"
    assert "could not read the page" in model.calls("solve", about=STAFF)[1].prompt


@pytest.mark.parametrize("length", [600, 20_000])
def test_a_long_question_makes_no_long_query_or_prompt(
    desk: Desk, model: ModelServer, search: SearchServer, length: int
) -> None:
    run = ask(desk, (f"{QUESTION} " * 300)[:length])
    assert run.nodes[0].answer == ANSWER
    assert max(len(call.about) for call in search.calls()) <= 400
    assert max(len(call.prompt) for call in model.calls()) < 4 * 2 * run.profile.prompt_tokens


def test_nothing_found_is_said_and_no_guess_is_kept(desk: Desk, model: ModelServer, search: SearchServer) -> None:
    search.pages = []
    model.on("solve", turn(answer=FACTS[BUYER], evidence=[1]))
    run = ask(desk)
    text = desk.reports.export(run, "md").decode()

    assert run.status == "done"
    assert {node.status for node in run.nodes} == {"not_found"}
    assert "Not found in the sources." in text
    assert "## Sources" not in text
    assert not desk.memory.entries()


def test_search_works_without_a_key(desk: Desk, search: SearchServer, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.delenv("TAVILY_API_KEY")
    assert ask(desk).nodes[0].answer == ANSWER
    modes = {(call.headers.get("x-tavily-access-mode"), call.headers.get("authorization")) for call in search.calls()}
    assert modes == {("keyless", None)}


def test_keys_are_kept_in_one_private_file_even_when_providers_echo_them(
    desk: Desk,
    home: Path,
    model: ModelServer,
    search: SearchServer,
    monkeypatch: pytest.MonkeyPatch,
    caplog: pytest.LogCaptureFixture,
) -> None:
    monkeypatch.delenv("OPENAI_API_KEY")
    monkeypatch.delenv("TAVILY_API_KEY")
    desk.setup.save(openai_api_key=MODEL_KEY, tavily_api_key=SEARCH_KEY)
    model.on("solve", Fault(400, f"Bad request by {MODEL_KEY}"), about=FACTORY)
    search.on("search", Fault(400, f"Bad request by {SEARCH_KEY}"), about=QUERIES[STAFF])
    run = ask(desk)
    shown = desk.reports.export(run, "json") + desk.reports.export(run, "md") + caplog.text.encode()

    assert shown.count(b"Bad request by [key]") >= 2
    for key in (MODEL_KEY.encode(), SEARCH_KEY.encode()):
        assert key not in shown
        assert [file.name for file in home.rglob("*") if file.is_file() and key in file.read_bytes()] == ["keys.json"]
    assert stat.S_IMODE((home / "keys.json").stat().st_mode) == 0o600
