"""The full strategy on a tiny model: narrow steps, and an answer that is drawn from the findings."""

import pytest

from tests import long_documents as long
from tests import world
from tests.servers import sub_question, turn
from tests.support import ask, node_of, remember
from tests.test_full_loop import ITS_CHIEF, shapes
from tests.world import ANSWER, BUYER, CHIEF, FACTORY, FACTS, STAFF, Page

QUESTION = "Who runs the buyer of Norvik Cells?"
PROFIT = "What was Quorvex's gross profit in FY2022?"


@pytest.fixture(autouse=True)
def tiny(environment, model, monkeypatch):
    monkeypatch.setenv("MEMENTO_MODEL", "tiny-3b")
    monkeypatch.setenv("MEMENTO_STRATEGY", "full")
    model.on("plan", {"questions": [sub_question(BUYER), sub_question(ITS_CHIEF) | {"after": 1}]})
    model.on("write_out", {"question": CHIEF, "query": world.QUERIES[CHIEF]})
    model.on("reflect", {"complete": True})


def quick(desk, question=QUESTION, **options):
    return ask(desk, question, depth="quick", **options)


def test_a_chain_takes_no_wasted_step_and_its_answer_cites_every_link(desk, model):
    run = quick(desk)
    steps = ["plan", "solve", "check", "write_out", "solve", "check", "conclude", "check"]
    assert [call.name for call in model.calls()] == steps
    assert (run.report.answer.text, run.report.answer.verdict) == (ANSWER, "supported")
    assert [item.quote for item in run.report.answer.evidence] == [FACTS[BUYER], FACTS[CHIEF]]
    assert [claim.text for claim in run.report.claims] == [FACTS[BUYER], FACTS[CHIEF]]


def test_only_the_last_message_differs_between_calls_so_that_a_server_can_cache_the_rest(desk, model):
    remember(desk, "When a question asks who runs a buyer, find the buyer first.", "decomposition")
    quick(desk)
    quick(desk, "How many people does Norvik Cells employ in Tromsdal?")
    assert "find the buyer first" in model.calls("plan")[0].body["messages"][-1]["content"]
    for name in ("plan", "solve", "conclude"):
        first, *others = (call.body["messages"][:-1] for call in model.calls(name))
        assert others == [first] * len(others) != []


def test_other_actions_are_offered_only_once_the_first_look_has_given_no_answer(desk, model, search):
    model.on("plan", {"questions": [sub_question(BUYER) | {"query": "Norvik Cells takeover"}]})
    model.on("solve", turn(), about=BUYER, times=1)
    run = quick(desk)
    first, second = map(shapes, model.calls("solve", about=BUYER))
    assert list(first) == ["GENERATE_ANSWER"]
    assert {"SEARCH_WEB", "SCRAPE_RESULTS"} <= second.keys()
    assert search.calls(about=BUYER)
    assert node_of(run, BUYER).answer == FACTS[BUYER]


def test_a_miscounted_citation_goes_to_the_sentence_that_says_it(desk, model):
    model.on("solve", lambda call: turn(answer=FACTS[BUYER], evidence=call.cite("Regulators")), about=BUYER)
    assert [item.quote for item in node_of(quick(desk), BUYER).finding.evidence] == [FACTS[BUYER]]


def test_an_answer_is_not_shown_as_supported_while_a_link_is_open(desk, model):
    model.on("solve", turn(), about=CHIEF)
    model.on("conclude", {"answer": "Halden Group"})
    answer = quick(desk).report.answer
    assert (answer.verdict, answer.doubt) == ("unsupported", f"This was not settled: {CHIEF}")
    assert model.calls("reflect")


def test_what_an_earlier_question_left_open_does_not_fail_a_follow_ups_answer(desk, model):
    model.on("plan", {"questions": [sub_question(BUYER), sub_question(STAFF)]}, times=1)
    model.on("solve", turn(), about=STAFF)
    run = quick(desk)
    model.on("plan", {"questions": [sub_question(CHIEF)]})
    desk.steering.follow_up(run.id, "And who leads Halden Group today?")
    answer = desk.runs.wait(run.id).report.answer
    assert (answer.text, answer.verdict) == (ANSWER, "supported")


@pytest.mark.parametrize("given", ["no", "Norvik Cells"])
def test_a_comparison_is_shown_as_a_judgement(desk, model, given):
    model.on("plan", {"questions": [sub_question(STAFF), sub_question(FACTORY)]})
    model.on("conclude", {"answer": given})
    answer = quick(desk, "Is Norvik Cells or Tessel the larger?").report.answer
    assert (answer.text, answer.verdict, len(answer.evidence)) == (given, "judgement", 2)


def test_questions_of_one_wording_wait_each_for_its_own_answer(desk, model):
    firsts = [sub_question(BUYER), sub_question(FACTORY)]
    model.on("plan", {"questions": [*firsts, *(sub_question("How old is it?") | {"after": n} for n in (1, 2))]})
    assert [node.depends_on for node in quick(desk).nodes[1:]] == [[], [], ["n1"], ["n2"]]


def test_a_question_that_points_back_waits_though_the_model_forgot_to_say_so(desk, model):
    model.on("plan", {"questions": [sub_question(BUYER), sub_question("Who is the chief of that company?")]})
    assert node_of(quick(desk), CHIEF).depends_on == ["n1"]


def test_a_query_without_the_questions_names_is_not_searched(desk, model, search):
    model.on("plan", {"questions": [sub_question(BUYER) | {"query": "bought by"}]})
    quick(desk)
    assert [call.about for call in search.calls("search")][:2] == [QUESTION, BUYER]


def test_a_plan_that_stops_at_the_first_link_is_followed_by_the_question_itself(desk, model):
    model.on("plan", {"questions": [sub_question(BUYER)]})
    run = quick(desk)
    assert (node_of(run, CHIEF).depends_on, run.report.answer.text) == (["n1"], ANSWER)


def test_a_name_that_the_whole_plan_has_lost_is_searched_for(desk, model, search):
    model.on("plan", {"questions": [sub_question("What was the revenue in 2022?") | {"query": "revenue 2022"}]})
    quick(desk, "What was the revenue of 3M in 2022?")
    assert search.calls("search")[1].about == "revenue 2022 3M"


def test_an_answer_that_makes_up_the_second_link_leads_to_a_search_for_the_first(desk, model, search):
    both = "Who is the chief executive of the firm that bought Norvik Cells?"
    model.on("plan", {"questions": [sub_question(both) | {"query": world.QUERIES[BUYER]}]})
    model.on("solve", lambda call: turn(answer=FACTS[CHIEF], evidence=call.cite(ANSWER)), about=both)
    model.on("solve", turn(answer="Olaf Brekke runs Halden Group.", evidence=[1]), about=both, times=1)
    node = quick(desk).node("n1")
    assert search.calls("search")[2].about.startswith("Halden Group chief executive")
    assert (node.answer, node.finding.verdict) == (FACTS[CHIEF], "supported")
    assert [list(shapes(call)) for call in model.calls("solve", about=both)] == [["GENERATE_ANSWER"]] * 2


def test_to_say_that_the_sources_do_not_state_it_is_no_finding(desk, model):
    model.on("solve", turn(answer="The buyer was not explicitly stated in the provided sources.", evidence=[1]))
    model.on("conclude", {"answer": "Olaf Brekke"})
    run = quick(desk)
    assert (node_of(run, BUYER).status, run.report.answer) == ("not_found", None)


@pytest.mark.parametrize("given", ["", "Norvik Cells was so large that it went on to buy Halden Group"])
def test_an_explanation_keeps_the_words_of_the_finding(desk, model, given):
    model.on("plan", {"questions": [sub_question(BUYER)]})
    model.on("conclude", {"answer": given})
    answer = quick(desk, BUYER).report.answer
    assert (answer.text, answer.verdict) == (FACTS[BUYER], "supported")


@pytest.mark.parametrize(
    ("formula", "shown"),
    [
        ("310 / 420", ("$0.74 million", "calculated")),
        ("310 / 415", ("$0.9 million", "contradicted")),
        ("2024 / 420", ("$0.9 million", "contradicted")),
        ("310 / (420", ("$0.9 million", "contradicted")),
    ],
)
def test_a_derived_figure_is_worked_out_by_code_from_the_findings_figures_alone(desk, model, formula, shown):
    model.on("plan", {"questions": [sub_question(BUYER), sub_question(STAFF)]})
    model.on("conclude", {"formula": formula, "answer": "$0.9 million"})
    answer = quick(desk, "What was paid for each employee of Norvik Cells?").report.answer
    assert (answer.text, answer.verdict) == shown


def test_a_source_with_a_shorter_title_is_a_namesake(desk, model, search):
    search.pages[:] = [
        Page("https://towns.example/salem", "Salem", None, "Salem was founded in 1626, long before New Salem."),
        Page("https://towns.example/new-salem", "New Salem", None, "New Salem was founded in 1829."),
    ]
    model.on("plan", {"questions": [sub_question(asked := "When was New Salem founded?")]})
    quick(desk, asked)
    first = model.calls("solve")[0]
    assert (bool(first.cite("1829")), first.cite("1626")) == (True, [])


def quorvex_report():
    praise = (f"## Part {n}\n\nQuorvex thanks its people for the gross effort of FY2022, part {n}." for n in range(90))
    table = (
        "## Results\n\n| (millions) | 2022 | 2021 |\n|---|---|---|\n| Income: | | |\n| Gross profit | 2,725 | 2,500 |"
    )
    report = "\n\n".join(["# Quorvex annual report", *praise, table])
    return "quorvex-2022.md", report.encode()


def test_in_a_firms_own_report_the_row_with_the_figure_beats_the_sentences_with_its_name(desk, model):
    desk.library.upload([quorvex_report(), long.handbook()])
    model.on("plan", {"questions": [sub_question(PROFIT)]})
    quick(desk, PROFIT, web=False)
    first = model.calls("solve")[0]
    assert (bool(first.cite("2,725")), first.cite("Income:"), list(shapes(first))) == (True, [], ["GENERATE_ANSWER"])


def test_the_guided_strategy_is_shown_that_row_too(desk, model, monkeypatch):
    monkeypatch.setenv("MEMENTO_STRATEGY", "guided")
    desk.library.upload([quorvex_report(), long.handbook()])
    model.on("split", {"first": [PROFIT]})
    model.on("read", {"answer": "2,725 million"})
    quick(desk, PROFIT, web=False)
    assert "| Gross profit | 2,725 |" in model.calls("read")[0].prompt


def remember_a_run(desk):
    entries = desk.memory.entries(run_id=quick(desk).id)
    desk.memory.approve([entry.id for entry in entries])
    return entries


def test_every_link_is_proposed_as_a_fact_and_no_rule_is(desk):
    assert {(entry.kind, entry.text) for entry in remember_a_run(desk)} == {
        ("fact", FACTS[BUYER]),
        ("fact", FACTS[CHIEF]),
    }


@pytest.mark.parametrize(
    ("asked", "remembered"),
    [
        ("Who is the head of Halden Group?", True),
        ("Where is Halden Group based?", False),
        ("Who was the head of Halden Group in 2019?", False),
        ("Who acquired Norvik Cells?", False),  # that fact has an amount, so only its words count
    ],
)
def test_a_link_that_is_asked_in_other_words_is_answered_from_memory(desk, model, asked, remembered):
    remember_a_run(desk)
    model.on("plan", {"questions": [sub_question(asked)]})
    model.on("solve", lambda call: turn(answer=FACTS[CHIEF], evidence=call.cite(ANSWER)), about=asked)
    node = quick(desk, f"{asked[:-1]} really?").nodes[1]
    assert (node.from_memory, any(move.action == "SEARCH_WEB" for move in node.trail)) == (remembered, not remembered)
