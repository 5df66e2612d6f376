"""One step of a solver: carry out the chosen action, then let the model answer or choose the next.

The model sees the question, one-line summaries of its earlier steps and the current observation only (M²).
"""

import re
from typing import Any, get_args

from pydantic import BaseModel

from agent.errors import SourceError
from agent.memory.recall import may_answer
from agent.research import evidence, findings, reading
from agent.research.observation import Observation
from agent.research.sheet import Sheet, unique
from agent.research.tools import browse, calls, offer
from agent.research.work import Effect, Work
from agent.text.clean import count, shorten
from agent.text.words import terms
from storage.records import ON_A_PAGE, TOOL_ACTIONS, Action, Claim, Move, Node, Run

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


def solve(work: Work) -> Effect:
    if not work.may_call:
        return _give_up
    node = work.node
    observed = _act(work, node.next_move) if node.next_move else _begin(work)
    if calls.awaits_analyst(observed.moves[-1]):
        return lambda _, node: _go_on(node, observed.moves[-1])
    trail = [*node.trail, *observed.moves]
    searched = any(move.action in ("SEARCH_WEB", *TOOL_ACTIONS) for move in trail)
    steps = sum(move.action not in ON_A_PAGE for move in trail) - 1  # the first recall is free
    if work.small:  # it picks actions at random, so the code picks for it: recall, search, answer
        finding, follow, kept = reading.answer(work, observed.seen), None, []
    else:
        turn, sheet = _ask(work, observed, last=max(1, steps) >= work.run.budget.steps)
        answered = evidence.says_something(turn.answer) and (sheet.lines or node.kept)
        finding = evidence.claim(turn.answer, turn.evidence, sheet, node.kept) if answered else None
        follow = _next_move(work, turn, sheet, observed)
        kept = unique([*node.kept, *sheet.cited(turn.evidence)])[-12:]
        if turn.summary:
            trail[-1] = trail[-1].model_copy(update={"summary": shorten(turn.summary, 300)})
    if not follow and not searched and not (finding and finding.verified):
        follow = Move(action="SEARCH_WEB", argument=node.query or node.question)  # memory fell short
    if not follow or calls.awaits_analyst(follow):
        work.home.tools.end_visit(browse.visitor(work.run, node))

    def effect(_: Run, node: Node) -> None:
        node.trail, node.kept = trail, kept
        _go_on(node, follow)
        node.seen = unique([*observed.seen, *node.seen])[:SEEN_AFTERWARDS]
        if not follow:
            _conclude(node, finding, from_memory=not searched)

    return effect


def _go_on(node: Node, move: Move | None) -> None:
    node.next_move = move
    if move and calls.awaits_analyst(move):
        node.status = "asking"


def _begin(work: Work) -> Observation:
    """Memory first. The search follows at once, with no model call between, unless a fact looks like the answer."""
    node = work.node
    facts = work.recall(node.question, "fact")
    recalled = Move(action="SEARCH_MEMORY", summary=f"Recalled {count(len(facts), 'fact')}.")
    if close := [fact for fact in facts if may_answer(fact, node.question) and not node.afresh]:
        return Observation([recalled], work.quotes_of([*close, *(fact for fact in facts if fact.pinned)]))
    found = _act(work, Move(action="SEARCH_WEB", argument=node.query or node.question))
    pinned = work.quotes_of(fact for fact in facts if fact.pinned)
    # A small model answers from a fact that is only near the question, and it has room for four sentences.
    others = work.quotes_of(fact for fact in facts if not (work.small and fact.question))
    return Observation(
        [recalled, *found.moves], unique([*pinned, *found.seen[:4], *others, *found.seen]), found.problem
    )


def _act(work: Work, move: Move) -> Observation:
    question = work.node.question
    try:
        if move.action in TOOL_ACTIONS:
            return offer.act(work, move)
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
        return Observation.failed(move, str(error))
    return Observation.of(move, summary, seen)


def _ask(work: Work, observed: Observation, *, last: bool) -> tuple[Turn, Sheet]:
    run, node = work.run, work.node
    actions: list[Action] = ["GENERATE_ANSWER"]
    if not last:
        actions += ["SEARCH_MEMORY", "SEARCH_WEB", "SCRAPE_RESULTS"]
    tools = offer.of(work, observed, last=last)
    actions += tools.actions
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
        "mcp_tools": tools.mcp_tools,
        "page": observed.page,
        "picture": observed.page.picture if observed.page and work.home.settings.model_sees else b"",
    }
    if choosing:
        limits = {"action": {"enum": [action for action in get_args(Action) if action in actions]}}
        turn, sheet = work.consult("solver", "solve", Turn, observed.seen, limits, **variables)
        return turn if turn.action in actions else turn.model_copy(update={"action": "GENERATE_ANSWER"}), sheet
    reply, sheet = work.consult("solver", "solve", Answer, observed.seen, **variables)
    return Turn(action="GENERATE_ANSWER", answer=reply.answer, evidence=reply.evidence), sheet


def _next_move(work: Work, turn: Turn, sheet: Sheet, observed: Observation) -> Move | None:
    """What the model chose, unless it is to answer, cannot be done or has been done."""
    trail = [*work.node.trail, *observed.moves]
    if turn.action in TOOL_ACTIONS:
        move = offer.chosen(work, turn.action, turn.argument, sheet, observed)
        repeated = not move.page and any((old.action, old.argument) == (move.action, move.argument) for old in trail)
        return None if repeated else move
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
