"""What a finished run offers for review: facts from its verified claims, and rules from its steps."""

import re
from collections.abc import Iterable, Sequence
from typing import Literal

from pydantic import BaseModel

from agent.learning import facts
from agent.learning.facts import Statement
from agent.memory import novelty, worth
from agent.memory.recall import View
from agent.research import budget, findings, tree
from agent.research.services import Services
from agent.research.step_kind import StepKind
from agent.research.tools import browse
from agent.research.work import Effect, Work
from agent.sources import filters
from agent.text.clean import fit, fit_lines, one_line, shorten
from agent.text.words import MONTHS, figures, name_terms, terms
from storage import entry_search, memory
from storage.database import Session
from storage.entries import RULES, Entry
from storage.entry_search import EntryFilter
from storage.records import Node, Run

RELATED_TO_EACH = 2
REJECTIONS_READ = 200
REJECTIONS_SHOWN = 8


class Rule(BaseModel):
    kind: Literal["decomposition", "web_action", "craft", "insight"]
    when: str
    advice: str
    steps: list[int] = []


class Lessons(BaseModel):
    rules: list[Rule]
    skip: list[int] = []
    facts: list[Statement] = []


def propose(work: Work) -> Effect:
    run = work.run
    with work.services.db.read() as session:
        waiting = entry_search.count(session, EntryFilter(run_id=run.id, status="pending", origin="run"))
    limit = max(0, work.services.settings.max_proposals - waiting)
    offered = novelty.unheard(work.services, facts.of(run))[:limit]
    lessons = Lessons(rules=[])
    if work.may_call and limit and not run.lessons_drawn and run.report and not run.report.grid and run.report.findings:
        # A tiny model's rules are platitudes that derail its later plans, and it skips or garbles good facts.
        by_code = Lessons.model_validate({"rules": work.strategy.rules_by_code(run)})
        lessons = _lessons(work, offered) if work.strategy.composes else by_code
    kept = {number: fact for number, fact in enumerate(offered, 1) if number not in lessons.skip}
    parts = facts.split(work, list(kept.values()), lessons.facts, list(kept))
    if [part.text for part in parts] != [fact.text for fact in kept.values()]:  # a part may be known
        additions = [part for part in parts if part.change != "add"]
        parts = novelty.unheard(work.services, [part for part in parts if part.change == "add"]) + additions
    fresh = facts.without_repeats(work, [part for part in parts if not work.vetoes.strikes(part.text)][:limit])
    rules = novelty.unheard(work.services, [entry for rule in lessons.rules if (entry := rule_of(run, rule))])
    rules = rules[: max(limit - len(fresh), limit * 2 // 5)]
    work.proposals = [*fresh[: limit - len(rules)], *rules]
    worth.offer_retirements(work.services.db, run.domain_id, run.id)

    def effect(run: Run, _: Node) -> None:
        run.proposals_due, run.lessons_drawn = False, True

    return effect


def _lessons(work: Work, offered: Sequence[Entry]) -> Lessons:
    visits = [node.id[1:] for node in findings.answered(work.run) if browse.succeeded(node)]
    rejected, known = work.lines(rejections(work.services, work.view), 0.2), _related(work, offered)
    each = work.share(0.6) // max(1, len(offered))
    reply, _ = work.consult(
        "planner",
        "propose",
        Lessons,
        limits={"kind": {"enum": ["decomposition", "web_action", "craft", *["insight"] * bool(visits)]}},
        visits=visits,
        question=fit(work.node.question, work.share(0.15)),
        findings=work.lines(findings.steps(work.run), 0.4),
        facts=[(fit(fact.text, each // 2), _quotes(fact, each // 2)) for fact in offered],
        known=work.lines([one_line(entry.text) for entry in known], 0.2),
        rejections=rejected,
    )
    # The best fact is what the analyst asked for, so it is not trivial. Nor is what changes or renews memory.
    needed = {at for at, fact in enumerate(offered, 1) if fact.change != "add" or (at == 1 and not rejected)}
    reply.skip = [number for number in reply.skip if number not in needed]
    return reply


def _quotes(fact: Entry, tokens: int) -> list[str]:
    """With only one, there is nothing to choose."""
    return fit_lines([one_line(item.quote) for item in fact.evidence], tokens) if fact.evidence[1:] else []


def _related(work: Work, offered: Sequence[Entry]) -> list[Entry]:
    """The facts nearest to each candidate, and the rules nearest to the question."""
    near = [old for fact in offered for old in work.recall(fact.text, "fact")[:RELATED_TO_EACH]]
    return list({entry.id: entry for entry in [*near, *work.recall(work.node.question, *RULES)]}.values())


def rejections(services: Services, view: View) -> list[str]:
    with services.db.read() as session:
        latest = entry_search.newest(session, EntryFilter(domain_id=view.domain_id, status="rejected"), REJECTIONS_READ)
    rejected = [entry for entry in reversed(latest) if entry.reason]
    # A rejected fact's own text stays out, as it may be wrong. The reason for a later one may give it away.
    rejected = [entry for entry in rejected if entry.kind != "fact" or not filters.lateness(view.scope, entry.dated)]
    return [
        f"{'A fact' if entry.kind == 'fact' else shorten(entry.text, 160)} (reason: {entry.reason})"
        for entry in rejected[-REJECTIONS_SHOWN:]
    ]


def worded(when: str, advice: str) -> str:
    """A rule's text, or nothing if its parts say too little or too much."""
    when = re.sub(r"^(when(ever)?|if)\s+", "", one_line(when), flags=re.IGNORECASE).rstrip(" .,:?")
    advice = one_line(advice).rstrip(" .")
    text = f"When {in_sentence(when)}, {in_sentence(advice)}."
    return text if terms(when) and len(terms(advice)) >= 2 and len(text) <= 600 else ""


def rule_of(run: Run, rule: Rule) -> Entry | None:
    if not (text := worded(rule.when, rule.advice)) or not is_general(text, run):
        return None
    own = [node.id for node in tree.sub_questions(run)] or [run.focus]
    nodes = [node_id for node_id in own if int(node_id[1:]) in rule.steps] or own
    return Entry(domain_id=run.domain_id, kind=rule.kind, text=text, origin="run", run_id=run.id, nodes=nodes)


def is_general(text: str, run: Run, vocabulary: Iterable[str] = ()) -> bool:
    """A rule holds method only. The names and figures of a run's questions and answers make it a fact in disguise."""
    said = ". ".join(f"{node.question} {node.answer}" for node in run.nodes)
    ordinary = {*MONTHS, "ceo", "cfo", *vocabulary}
    numbers = {number for number in figures(text) & figures(said) if len(number) > 1}
    return not numbers and not (name_terms(text) & name_terms(said)) - ordinary


def in_sentence(text: str) -> str:
    first = text.split(" ")[0]
    return text[:1].lower() + text[1:] if first.istitle() or first == "A" else text


def store(session: Session, proposals: Sequence[Entry], actor: str = "agent", author: str = "") -> None:
    """Checked again under the write lock: two runs can end together with the same fact.

    What the agent proposes has for its author the person who set it going.
    """
    fresh = [entry for entry in proposals if not novelty.stored(session, entry)]
    memory.add(session, [entry.model_copy(update={"author": author or entry.author}) for entry in fresh], actor)


PROPOSE = StepKind(
    "propose",
    "learning",
    lambda run: [run.node(run.focus)] if run.proposals_due else [],
    propose,
    doing="The report is ready. Choosing what to propose for memory",
    done="Proposed memory for review",
    warns_if_given_up=True,
    grant=budget.with_asides,
)
