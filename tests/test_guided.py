"""Whole runs under the guided strategy."""

import pytest

from agent.memory.recall import may_answer
from agent.research.guided import comparison
from storage.entries import Entry
from tests.support import ask

PAGES = {
    "Acme": "Acme is a maker of pumps. It opened in 1990. Acme was founded by Ann Lee.",
    "Globex": "Globex opened on 3 May 1971. It bought Initech in 2020.",
    "Globex leadership": "Globex is led by Bo Ek. The head office of Globex is in Orvel.",
    "Hooli": "Hooli opened in 1850.",
}
READINGS = {
    "When did Acme open?": "1990",
    "When did Globex open?": "3 May 1971",
    "When did Hooli open?": "1850",
    "Which firm bought Initech?": "Globex",
    "Who leads Globex?": "Bo Ek",
    "Where is Globex based?": "Orvel",
}


@pytest.fixture(autouse=True)
def guided(model, search, monkeypatch):
    monkeypatch.setenv("MEMENTO_STRATEGY", "guided")
    results = [{"url": f"https://a.example/{at}", "title": t, "content": c} for at, (t, c) in enumerate(PAGES.items())]
    search.on("search", {"results": results})
    model.on("compare", {"question": "When did X open?"})
    model.on("split", {"first": ["Which firm bought Initech?"]})
    model.on("read", lambda call: {"answer": READINGS.get(call.about, "not found")})


def test_two_dates_are_read_apart_and_compared_by_code(desk, model):
    report = ask(desk, "Which opened first, Acme or Globex?", depth="quick").report

    assert (report.answer.text, report.answer.verified) == ("Globex", True)
    assert [item.quote for item in report.answer.evidence] == ["It opened in 1990.", "Globex opened on 3 May 1971."]
    (call,) = model.calls("read", about="When did Acme open?")
    assert "Hooli" not in call.prompt
    schema = call.body["response_format"]["json_schema"]["schema"]
    assert schema["properties"]["answer"]["enum"] == [
        "1990",
        "not found",
    ]


@pytest.mark.parametrize(("nodes", "verified"), [(4, True), (2, False)])
def test_three_things_are_all_compared_or_no_verdict_is_verified(desk, model, nodes, verified):
    model.on("read", {"answer": "Globex"}, about="Which opened")
    run = ask(desk, "Which opened first, Hooli, Globex or Acme?", depth="quick", caps={"nodes": nodes})
    assert (run.report.answer.text, run.report.answer.verified) == ("Hooli" if verified else "Globex", verified)


def test_a_choice_that_the_values_do_not_settle_is_marked_as_a_judgement(desk, model):
    model.on("read", {"answer": "not found"}, about="When did Acme")
    model.on("read", {"answer": "Acme"}, about="Which opened")

    answer = ask(desk, "Which opened first, Acme or Globex?", depth="quick").report.answer

    assert (answer.text, answer.verified) == ("Acme", False)


def test_a_remembered_first_hop_leaves_one_search(desk):
    first = ask(desk, "Who leads the firm that bought Initech?", depth="quick")
    desk.memory.approve([entry.id for entry in desk.memory.entries(run_id=first.id)])
    second = ask(desk, "Where is the firm that bought Initech based?", depth="quick")

    assert [(run.report.answer.text, run.usage.searches) for run in (first, second)] == [("Bo Ek", 3), ("Orvel", 1)]
    assert second.nodes[1].from_memory


def test_two_things_alike_in_another_respect_are_not_called_alike():
    question = "Are Acme and Globex from the same country?"
    assert not comparison.of(question).is_informed_by("When did Acme open?")
    assert comparison.of(question).is_informed_by("Which country is Acme from?")


def test_a_remembered_answer_to_another_question_on_the_subject_does_not_stand_in():
    fact = Entry(domain_id=1, text="Ann Lee.", question="Who is the mother of Bo Ek of Globex Pump Works?")
    assert may_answer(fact, "Who is Bo Ek of Globex Pump Works' mother?")
    assert not may_answer(fact, "Who is the father of Bo Ek of Globex Pump Works?")


def test_where_something_happened_does_not_stand_in_for_when():
    fact = Entry(domain_id=1, text="Bo Ek was born in Orvel.", question="Where was Bo Ek born?")
    assert may_answer(fact, "Where was Bo Ek born?")
    assert not may_answer(fact, "When was Bo Ek born?")
