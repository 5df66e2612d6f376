"""Changes to the rules, drawn from runs: consolidation and reflection (MEMENTO) and insights (M²)."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from pydantic import BaseModel

from agent.lab.attempts import Attempt, holds_method_only
from agent.lab.experiment_work import ExperimentWork
from agent.learning import propose
from agent.memory import cases
from agent.memory.recall import View, recall
from agent.models.schemas import Reasoning, Short
from agent.text.clean import shorten
from storage.entries import Entry, Kind

MOST_CHANGES = 4
MOST_RULES_SHOWN = 16
LEAST_FAILURES = 3
LEAST_FOR_A_BASE_RATE = 10
PURPOSES = {
    "decomposition": "how to split a kind of question",
    "web_action": "how to query, what to read",
    "craft": "how to weigh and combine evidence",
    "insight": "a hint for the middle of a task",
}


@dataclass(frozen=True)
class Lesson:
    prompt: str
    kinds: tuple[Kind, ...]
    labelled: bool


LESSONS = {
    "consolidate": Lesson("consolidate", ("craft", "web_action"), labelled=False),
    "reflect": Lesson("learn", ("decomposition", "craft", "web_action"), labelled=True),
    "abstract": Lesson("abstract", ("insight",), labelled=False),
}


class Change(BaseModel):
    why: str = ""
    runs: list[int] = []
    action: Literal["add", "rewrite", "retire"]
    rule: int = 0
    kind: str = ""
    when: str = ""
    advice: str = ""


class Changes(BaseModel):
    changes: list[Change]


class OneRule(BaseModel):
    why: Short = ""
    when: Short
    advice: Reasoning
    kind: str


def by_model(work: ExperimentWork, view: View, attempts: Sequence[Attempt], lesson: Lesson) -> list[Entry]:
    common = {
        "kinds": lesson.kinds,
        "purposes": PURPOSES,
        "rejections": work.lines(propose.rejections(work.services, view), 0.15),
    }
    if work.profile.is_tiny:
        rules, changes = [], _one_from_each(work, attempts, lesson, common)
    else:
        rules = _in_use(work, view, attempts, lesson.kinds)
        changes = _from_all(work, attempts, lesson, rules, common)
    open_to_change, entries = dict(enumerate(rules, 1)), []
    for change in changes:
        target = open_to_change.pop(change.rule, None) if change.action != "add" else None
        kind = target.kind if target else next((kind for kind in lesson.kinds if kind == change.kind), None)
        text = target.text if target and change.action == "retire" else propose.worded(change.when, change.advice)
        if not kind or not text or (change.action != "add" and not target):
            continue
        teacher = next((attempts[number - 1] for number in change.runs if 0 < number <= len(attempts)), attempts[0])
        entry = Entry(domain_id=view.domain_id, kind=kind, text=text, run_id=teacher.run.id)
        if target:
            entry.change, entry.targets = "retire" if change.action == "retire" else "edit", [target.id]
        if change.action == "retire":
            general = holds_method_only(change.why, attempts, work.experiment)
            entry.reason = shorten(change.why, 300) if general else "It misled in training."
        elif not holds_method_only(text, attempts, work.experiment) or (target and target.text == text):
            continue
        entries.append(entry)
    return entries


def _from_all(
    work: ExperimentWork, attempts: Sequence[Attempt], lesson: Lesson, rules: Sequence[Entry], common: dict[str, Any]
) -> list[Change]:
    # Left free, a small model spends every change on retiring rules that do not exist.
    only_new = {} if rules else {"action": {"enum": ["add"]}}
    reply = work.ask(
        "planner",
        lesson.prompt,
        Changes,
        {"kind": {"enum": list(lesson.kinds)}} | only_new,
        most=MOST_CHANGES,
        rules=[work.text(f"({rule.kind}) {rule.text}", 0.5 / len(rules)) for rule in rules],
        runs=[work.lines(attempt.account(labelled=lesson.labelled), 1 / len(attempts)) for attempt in attempts],
        **common,
    )
    return reply.changes[:MOST_CHANGES]


def _one_from_each(
    work: ExperimentWork, attempts: Sequence[Attempt], lesson: Lesson, common: dict[str, Any]
) -> list[Change]:
    """Shown several runs and no example, a tiny model writes the last one's answer as a rule."""
    from agent import prompts

    examples = prompts.fragment("lesson_one", brief="", run=[], **common | {"rejections": []})
    changes = []
    for number, attempt in enumerate(attempts, 1):
        run = work.lines(attempt.account(labelled=lesson.labelled), 0.6)
        rule = work.ask("planner", "lesson_one", OneRule, {"kind": {"enum": list(lesson.kinds)}}, run=run, **common)
        if rule.advice not in examples:  # a copy is nothing learnt
            changes.append(Change(runs=[number], action="add", **rule.model_dump()))
    return changes


def by_code(work: ExperimentWork, view: View, attempts: Sequence[Attempt]) -> list[Entry]:
    """Reflection for a small model, whose own lessons are platitudes. It reads a whole batch at once."""
    splits = [
        propose.rule_of(attempt.run, propose.Rule.model_validate(rule))
        for attempt in attempts
        if attempt.worked
        for rule in work.strategy.rules_by_code(attempt.run)
    ]
    entries = [entry for entry in splits if entry and holds_method_only(entry.text, attempts, work.experiment)]
    for rule in _in_use(work, view, attempts, ("decomposition",)):
        given = [a for a in attempts if any(ref.id == rule.id for node in a.run.nodes for ref in node.memory_used)]
        others_worked = any(attempt.worked for attempt in attempts)
        if len(given) >= LEAST_FAILURES and others_worked and not any(attempt.worked for attempt in given):
            retiring = Entry(domain_id=view.domain_id, kind=rule.kind, text=rule.text, change="retire")
            retiring.targets, retiring.reason = [rule.id], f"All {len(given)} training runs that used it failed."
            entries.append(retiring)
    labels = Counter(attempt.trial.example.label for attempt in attempts if attempt.trial)
    for label, times in labels.most_common(1):
        if label and labels.total() >= LEAST_FOR_A_BASE_RATE and times >= 2 / 3 * labels.total():
            text = f'When the sources do not settle a choice, prefer "{label}", which is right most often.'
            entries.append(Entry(domain_id=view.domain_id, kind="craft", text=text))
    return entries


def _in_use(work: ExperimentWork, view: View, attempts: Sequence[Attempt], kinds: Sequence[Kind]) -> list[Entry]:
    """The rules that these questions would be given now. A pinned one is the analyst's to change."""
    questions = dict.fromkeys(cases.headline(attempt.run.question) for attempt in attempts)
    recalled = (found.entry for question in questions for found in recall(work.services, view, question, kinds))
    return list({entry.id: entry for entry in recalled if not entry.pinned}.values())[:MOST_RULES_SHOWN]
