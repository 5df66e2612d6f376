"""Learning: each of the papers' mechanisms changes what the agent does, and only through the gate."""

import re

import pytest

from agent.facades.lab_plans import Conditions
from tests import world
from tests.servers import scripted, sub_question
from tests.support import ask, carry_out, examples, remember

HELD_BACK = {"question": "What does Norvik Cells call its mascot?", "answer": "Zappo the Walrus"}
LEARNT = "When a question asks about an owner, first ask who bought the firm."


def owner(number, answer=world.RELATED_ANSWER):
    return {"question": f"{world.RELATED_QUESTION} ({'abcdefgh'[number]})", "answer": answer}


def change(when="", advice="", action="add", rule=0, kind="decomposition"):
    return {
        "why": "Seen in a run.",
        "runs": [1],
        "action": action,
        "rule": rule,
        "kind": kind,
        "when": when,
        "advice": advice,
    }


def number_of(call, text):
    return int(re.search(rf"^(\d+)\. .*{text}", call.prompt, re.MULTILINE)[1])


def train(desk, rows, test=(), batch=60):
    held = examples(desk, test).examples if test else []
    return carry_out(desk, desk.lab_plans.training(examples(desk, rows), held, Conditions(), batch))


@pytest.mark.both_stores
def test_a_learnt_rule_changes_the_next_batchs_plan_and_reaches_chroma_only_when_approved(desk, model, chroma):
    def plan(call):
        return {"questions": [sub_question(world.BUYER if LEARNT in call.prompt else world.FACTORY)]}

    def report(call):
        return scripted(call) | ({} if world.BUYER in call.prompt else {"answer": ""})

    model.on("plan", plan)
    model.on("report", report)
    leaks = [
        change("asked about an owner", "answer halden group at once"),
        change("asked about Norvik", "search twice over"),
    ]
    model.on("learn", {"changes": [change("a question asks about an owner", "first ask who bought the firm"), *leaks]})
    results = train(desk, [owner(0), owner(1)], [owner(2), HELD_BACK], batch=1)

    plans = [desk.runs.get(row.trials[0].run_id).nodes[1].question for row in results.batches]
    assert plans == [world.FACTORY, world.BUYER]
    assert [row.score.mean for row in results.tests] == [0, 0.5, 0.5]
    assert (results.differences[0].gain.mean, results.differences[0].significant) == (0.5, False)
    assert "A plan that failed" in model.calls("plan", about="(b)")[0].prompt
    assert not any("Truth:" in call.prompt for call in model.calls("consolidate"))
    assert all("Truth: Halden Group" in call.prompt for call in model.calls("learn"))
    assert ["retire" in str(call.body["response_format"]) for call in model.calls("learn")] == [False, True]
    assert {call.name for call in model.calls() if "Zappo" in call.prompt} <= {"judge_match"}

    entries = desk.memory.entries()
    assert {entry.status for entry in entries} == {"pending"}
    assert [entry.text for entry in entries if entry.kind == "decomposition"] == [LEARNT]
    assert {entry.kind for entry in entries} == {"decomposition", "case", "fact"}
    assert not any("mascot" in entry.text or "(c)" in entry.text for entry in entries)
    assert chroma() == {}
    assert ask(desk, world.RELATED_QUESTION).nodes[1].question == world.FACTORY

    draft = results.experiment.id
    again = desk.lab_plans.evaluation(examples(desk, [owner(3)]), ["tree", "full"], Conditions(), draft=draft)
    assert [row.score.mean for row in carry_out(desk, again).tests] == [0, 1]
    desk.lab.approve(draft)
    assert LEARNT in chroma().values()
    assert ask(desk, world.RELATED_QUESTION).nodes[1].question == world.BUYER


def test_reflection_rewrites_and_retires_rules_in_the_draft_alone(desk, model):
    vague = remember(desk, "When a question names a firm, search widely.", "decomposition")
    harmful = remember(desk, "When sources disagree, trust the oldest.", "craft")
    model.on(
        "learn",
        lambda call: {
            "changes": [
                change("a question names a firm", "search its deals", "rewrite", number_of(call, "widely")),
                change(action="retire", rule=number_of(call, "oldest")),
            ]
        },
    )
    draft = train(desk, [owner(0)], [owner(1)]).experiment.id
    before, after = (call.prompt for call in model.calls("plan", about="(b)"))
    assert [text in before for text in ("widely", "oldest", "its deals")] == [True, True, False]
    assert [text in after for text in ("widely", "oldest", "its deals")] == [False, False, True]
    assert desk.memory.entries(status="approved") == [vague, harmful]

    desk.lab.approve(draft)
    assert desk.memory.get(vague.id).text == "When a question names a firm, search its deals."
    assert desk.memory.get(harmful.id).status == "retired"
    assert [item.before for item in desk.lab.changes(draft) if item.before] == [[vague], [harmful]]


@pytest.mark.slow
def test_only_a_successful_run_yields_an_insight_and_the_solver_gets_it_as_a_hint(desk, model):
    model.on("abstract", {"changes": [change("a search finds a deal", "check its date", kind="insight")]})
    train(desk, [owner(0, "Somebody Else")])
    assert model.calls("abstract") == []
    assert not any(entry.kind == "insight" for entry in desk.memory.entries())

    train(desk, [owner(1), owner(2, "Somebody Else")], [owner(3)])
    (asked,) = model.calls("abstract")
    assert ("(b)" in asked.prompt, "(c)" in asked.prompt) == (True, False)
    assert "When a search finds a deal, check its date." in model.calls("solve")[-1].body["messages"][0]["content"]


def test_ordinary_runs_are_consolidated_once_and_like_rules_are_merged(desk, model):
    alike = [
        remember(desk, text, "web_action")
        for text in (
            "When searching for a company, add its country to the query.",
            "When searching for a company, add its industry to the query.",
        )
    ]
    remember(desk, "When a page is a long table, read only its newest rows.", "web_action")
    good, unrated = ask(desk, world.RELATED_QUESTION), ask(desk, f"{world.RELATED_QUESTION} (unrated)")
    desk.archive.rate(good.id, "good", "")
    model.on("consolidate", {"changes": [change("a deal is reported", "confirm that it closed", kind="craft")]})
    model.on(
        "merge", {"merges": [{"group": 1, "when": "searching for a company", "advice": "add country and industry"}]}
    )
    experiment = carry_out(desk, desk.lab_plans.consolidation()).experiment

    assert experiment.sources == [good.id, unrated.id]
    assert "(unrated)" not in model.calls("abstract")[0].prompt
    offered = desk.review.pending(run_id=experiment.id)
    assert [(entry.change, entry.targets) for entry in offered] == [("add", []), ("merge", [rule.id for rule in alike])]
    assert desk.lab.changes(carry_out(desk, desk.lab_plans.consolidation()).experiment.id) == []
    desk.lab.approve(experiment.id)
    assert [desk.memory.get(rule.id).status for rule in alike] == ["retired", "retired"]


@pytest.mark.both_stores
def test_a_rating_proposes_a_case_without_the_answer_and_the_planner_gets_four(desk, model):
    run = ask(desk)
    desk.archive.rate(run.id, "good", "")
    desk.archive.rate(run.id, "poor", "")
    (case,) = [entry for entry in desk.memory.entries() if entry.kind == "case"]
    assert (case.status, "A plan that failed" in case.text, "Halden" in case.text) == ("pending", True, False)
    others = [desk.memory.add(f"Question: Who won race {n}?\nA plan that worked:\n1. Ask.", "case") for n in range(5)]
    desk.memory.approve([entry.id for entry in (case, *others)])
    ask(desk)
    prompt = model.calls("plan")[-1].prompt
    assert (prompt.count("A plan that failed"), prompt.count("A plan that worked")) == (1, 3)


def test_a_tiny_model_draws_a_rule_from_one_run_at_a_time_and_its_copy_of_an_example_is_dropped(
    desk, model, monkeypatch
):
    monkeypatch.setenv("MEMENTO_MODEL", "tiny-3b")
    monkeypatch.setenv("MEMENTO_STRATEGY", "full")
    model.on("conclude", {"answer": world.RELATED_ANSWER})
    model.on(
        "lesson_one", change("two prices differ", "convert them to one currency before comparing them", kind="craft")
    )
    model.on("lesson_one", change("a question asks about an owner", "first ask who bought the firm"), about="(b)")
    train(desk, [owner(0), owner(1, "Somebody Else")])

    runs = [call.body["messages"][-1]["content"] for call in model.calls("lesson_one")]
    assert all(run.count("Question:") == 1 and "SEARCH_MEMORY" not in run for run in runs)
    assert sum("Truth: Somebody Else" in run for run in runs) == 1
    rules = [entry for entry in desk.memory.entries() if entry.kind not in ("fact", "case")]
    assert [(entry.text, entry.status) for entry in rules] == [(LEARNT, "pending")]
