"""A question written from a finding that has changed may name the wrong thing. This step mends it first."""

from typing import Any

from pydantic import BaseModel

from agent.research import findings
from agent.research.work import Effect, Work
from agent.text.clean import shorten
from agent.text.words import figures, names, terms
from storage.records import Node, Run


class Restated(BaseModel):
    question: str


def restate(work: Work) -> Effect:
    run, node = work.run, work.node
    grounds = [run.node(node_id) for node_id in node.depends_on]
    before = ". ".join(node.premises)
    now = ". ".join([run.node(run.focus).question, *(f"{other.question} {other.answer}" for other in grounds)])
    lost = [name for name in names(before) if terms(name) & terms(node.question) and not terms(name) <= terms(now)]
    question = node.question
    if lost or (figures(question) & figures(before)) - figures(now):
        question = ""
        if work.may_call and not work.small and any(other.finding for other in grounds):
            lines: dict[str, Any] = {
                "premises": work.lines(node.premises, 0.3),
                "findings": work.lines(findings.lines(grounds), 0.3),
            }
            question = shorten(work.consult("planner", "restate", Restated, (), None, **lines)[0].question, 600)
        elif lost:
            question = _swapped(node, lost[0], grounds, before)

    def effect(_: Run, node: Node) -> None:
        if not question:
            node.status = "skipped"
            return
        node.query = node.query if question == node.question else question
        node.question, node.premises = question, []

    return effect


def _swapped(node: Node, old: str, grounds: list[Node], before: str) -> str:
    """With no model to ask: the new name in place of the old."""
    new = [
        name
        for other in grounds
        for name in names(other.answer)
        if not terms(name) <= terms(f"{before} {other.question}")
    ]
    return node.question.replace(old, new[0]) if new and old in node.question else ""
