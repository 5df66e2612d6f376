"""One step of a solver: carry out the chosen action, then let the model answer or choose the next.

The model sees the question, one-line summaries of its earlier steps and the current observation only (M²).
"""

import re
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel

from agent.errors import SourceError
from agent.memory.recall import may_answer
from agent.research import evidence, findings, reading
from agent.research.sheet import Sheet, unique
from agent.research.work import Effect, Work
from agent.text.clean import count, shorten
from agent.text.words import terms
from storage.records import Action, Claim, Evidence, Move, Node, Run

SEEN_AFTERWARDS = 6


class Answer(BaseModel):
    answer: str
    evidence: list[int] = []


class Turn(BaseModel):
    evidence: list[int] = []
    answer: str = ""
    summary: str = ""
    action: Action
    argument: str = ""


@dataclass(frozen=True)
class Observation:
    moves: list[Move]
    seen: list[Evidence]
    problem: str = ""


def solve(work: Work) -> Effect:
    if not work.may_call:
        return _give_up
    node = work.node
    observed = _act(work, node.next_move) if node.next_move else _begin(work)
    trail = [*node.trail, *observed.moves]
    searched = any(move.action == "SEARCH_WEB" for move in trail)
    steps_left = work.run.budget.steps - max(1, len(trail) - 1)  # the first recall is free
    if work.small:  # it picks actions at random, so the code picks for it: recall, search, answer
        finding, follow, kept = reading.answer(work, observed.seen), None, []
    else:
        turn, sheet = _ask(work, observed, last=steps_left <= 0)
        answered = evidence.says_something(turn.answer) and (sheet.lines or node.kept)
        finding = evidence.claim(turn.answer, turn.evidence, sheet, node.kept) if answered else None
        follow = _next_move(turn, sheet, trail) if steps_left > 0 else None
        kept = unique([*node.kept, *sheet.cited(turn.evidence)])[-12:]
        if turn.summary:
            trail[-1] = trail[-1].model_copy(update={"summary": shorten(turn.summary, 300)})
    if not follow and not searched and not (finding and finding.verified):
        follow = Move(action="SEARCH_WEB", argument=node.query or node.question)  # memory fell short

    def effect(_: Run, node: Node) -> None:
        node.trail, node.next_move, node.kept = trail, follow, kept
        node.seen = unique([*observed.seen, *node.seen])[:SEEN_AFTERWARDS]
        if not follow:
            _conclude(node, finding, from_memory=not searched)

    return effect


def _begin(work: Work) -> Observation:
    """Memory first. The search follows at once, with no model call between, unless a fact looks like the answer."""
    node = work.node
    facts = work.recall(node.question, "fact")
    recalled = Move(action="SEARCH_MEMORY", summary=f"Recalled {count(len(facts), 'fact')}.")
    if close := [fact for fact in facts if may_answer(fact, node.question) and not node.afresh]:
        return Observation([recalled], work.quotes_of([*close, *(fact for fact in facts if fact.pinned)]))
    found = _act(work, Move(action="SEARCH_WEB", argument=node.query or node.question))
    pinned = work.quotes_of(fact for fact in facts if fact.pinned)
    others = work.quotes_of(facts)
    return Observation(
        [recalled, *found.moves], unique([*pinned, *found.seen[:4], *others, *found.seen]), found.problem
    )


def _act(work: Work, move: Move) -> Observation:
    question = work.node.question
    try:
        if move.action == "SEARCH_MEMORY":
            facts = work.recall(move.argument, "fact")
            seen, summary = work.quotes_of(facts), f"Recalled {count(len(facts), 'fact')}."
        elif move.action == "SCRAPE_RESULTS":
            page = work.reader.page(move.source)
            seen, summary = work.best_sentences(question, [page]), f"Read {page.source.title}."
        elif work.reader.may_search:
            hits = work.reader.search(move.argument)
            wanted = question if terms(move.argument) <= terms(question) else f"{question} {move.argument}"
            seen, summary = work.best_sentences(wanted, hits), f"Found {count(len(hits), 'source')}."
        else:
            raise SourceError("The search budget is spent.")
    except SourceError as error:
        return Observation([move.model_copy(update={"problem": str(error)})], [], str(error))
    return Observation([move.model_copy(update={"summary": summary})], seen)


def _ask(work: Work, observed: Observation, *, last: bool) -> tuple[Turn, Sheet]:
    run, node = work.run, work.node
    actions: list[Action] = ["GENERATE_ANSWER"]
    if not last:
        actions += ["SEARCH_MEMORY", "SEARCH_WEB", "SCRAPE_RESULTS"]
    choosing = len(actions) > 1
    recalling = observed.moves[-1].action == "SEARCH_MEMORY" and observed.moves[-1].argument
    rules = work.rules(recalling, "craft") if recalling else []
    rules = rules or (work.rules(node.question, "web_action") if choosing else [])
    chain = [f"{move.action} {move.argument}: {move.problem or move.summary}" for move in node.trail]
    variables: dict[str, Any] = {
        "rules": rules,
        "hints": work.rules(node.question, "insight"),
        "findings": work.lines(findings.lines(map(run.node, node.depends_on)), 0.15),
        "trail": work.lines(chain, 0.3),
        "problem": observed.problem,
        "actions": actions,
    }
    if choosing:
        return work.consult("solver", "solve", Turn, observed.seen, **variables)
    reply, sheet = work.consult("solver", "solve", Answer, observed.seen, **variables)
    return Turn(action="GENERATE_ANSWER", answer=reply.answer, evidence=reply.evidence), sheet


def _next_move(turn: Turn, sheet: Sheet, trail: list[Move]) -> Move | None:
    """What the model chose, unless it is to answer, cannot be done or has been done."""
    move = Move(action=turn.action, argument=shorten(turn.argument, 400))
    if turn.action == "SCRAPE_RESULTS":
        number = re.fullmatch(r"\D{0,12}(\d{1,4})\W*", turn.argument)
        named = sheet.cited([int(number[1])]) if number else [item for item in sheet.lines if item.url == turn.argument]
        page = next((item for item in [*named, *sheet.cited(turn.evidence), *sheet.lines] if item.source), None)
        move = Move(action=turn.action, argument=page.url if page else "", source=page.source if page else "")
    done = any((old.action, terms(old.argument)) == (move.action, terms(move.argument)) for old in trail)
    return None if turn.action == "GENERATE_ANSWER" or not move.argument or done else move


def _conclude(node: Node, finding: Claim | None, *, from_memory: bool) -> None:
    node.finding, node.kept = finding, []
    node.status = "answered" if finding else "not_found"
    node.from_memory = from_memory and finding is not None
    node.trail.append(Move(action="GENERATE_ANSWER", summary="Answered." if finding else "No answer in the sources."))


def _give_up(_: Run, node: Node) -> None:
    node.status = "failed"
