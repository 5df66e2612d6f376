"""One step of a solver: carry out the chosen action, then let the strategy answer or choose the next."""

from agent.errors import SourceError
from agent.evidence.sheet import unique
from agent.research import cells, rank, recalling, tree
from agent.research.observation import Observation
from agent.research.read_on import reading
from agent.research.step_kind import StepKind
from agent.research.tools import browse, calls, offer
from agent.research.work import Effect, Work
from agent.text.clean import count
from agent.text.words import terms
from storage.claims import Claim, Evidence
from storage.records import ON_A_PAGE, READING, TOOL_ACTIONS, Move, Node, Run

SEEN_AFTERWARDS = {"answer": 6, "briefing": 16, "grid": 4}  # a briefing's sections are written from them
FEWEST_CELLS = 4  # at once
STRUCK = "No answer in the sources, apart from sentences that the analyst has pruned, overruled or banned."


def solve(work: Work) -> Effect:
    if not work.may_call:
        return _give_up
    node = work.node
    observed = _act(work, node.next_move) if node.next_move else _begin(work)
    if calls.awaits_analyst(observed.moves[-1]):
        return lambda _, node: _go_on(node, observed.moves[-1])
    trail = [*node.trail, *observed.moves]
    searched = any(move.action in ("SEARCH_WEB", *TOOL_ACTIONS) for move in trail)
    steps = sum(move.action not in (*ON_A_PAGE, *READING) for move in trail) - 1  # the first recall is free
    last = max(1, steps) >= work.run.budget.steps
    decided = (
        cells.decide(work, work.subject, observed, last) if work.subject else work.strategy.decide(work, observed, last)
    )
    finding, follow = decided.finding, decided.move
    trail[-1] = observed.as_shown(work.sheet)
    if follow and (dropped := len({item.key for item in node.kept} - {item.key for item in decided.kept})):
        trail[-1].seen = f"{trail[-1].seen} No room to keep {count(dropped, 'earlier sentence')} in view.".strip()
    best = (
        rank.rerank(node.question, observed.stretch.read(work.sheet.lines), None) if observed.stretch else observed.seen
    )
    if not follow and not searched and not (finding and finding.stands):
        follow = Move(action="SEARCH_WEB", argument=node.query or node.question)  # memory fell short
    if (
        finding and searched and not (work.subject and work.subject.column.choices)
    ):  # an answer from memory that fails is searched for instead
        work.to_be_checked(finding)
    if follow and decided.summary:
        trail[-1] = trail[-1].model_copy(update={"summary": decided.summary})
    if not follow or calls.awaits_analyst(follow):
        work.services.tools.end_visit(browse.visitor(work.run, node))

    def effect(_: Run, node: Node) -> None:
        node.trail, node.kept = trail, decided.kept
        _go_on(node, follow)
        node.seen = unique([*best, *node.seen])[: SEEN_AFTERWARDS[work.run.form_of(node)]]
        if not follow:
            _conclude(node, finding, STRUCK if work.withheld else decided.summary, from_memory=not searched)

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
    if not node.afresh and (close := recalling.answering(work, node.question, facts)):
        return Observation([recalled], work.quotes_of([*close, *(fact for fact in facts if fact.pinned)]))
    found = _act(work, Move(action="SEARCH_WEB", argument=node.query or node.question))
    return Observation(
        [recalled, *found.moves], recalling.beside(work, node.question, facts, found.seen), found.problem
    )


def _act(work: Work, move: Move) -> Observation:
    question = work.node.question
    if move.problem:
        return Observation([move], work.node.seen, move.problem)
    try:
        if move.action in TOOL_ACTIONS:
            return offer.act(work, move)
        if move.action in ("SCRAPE_RESULTS", *READING):
            return reading.act(work, move)
        if move.action == "SEARCH_MEMORY":
            facts = work.recall(move.argument, "fact")
            seen, summary = work.quotes_of(facts), f"Recalled {count(len(facts), 'fact')}."
        elif work.reader.may_search:
            hits = work.search(move.argument)
            wanted = question if terms(move.argument) <= terms(question) else f"{question} {move.argument}"
            seen = work.best_sentences(wanted, hits, _scouted(work))
            seen = seen if work.subject else rank.own_subject_first(wanted, seen)
            summary = f"Found {count(len(hits), 'source')}."
        else:
            raise SourceError("The search budget is spent.")
    except SourceError as error:
        # A program or a page's name can be mended, with the sentences that it was meant for in view.
        return Observation.failed(move, str(error), work.node.seen if move.action in ("CALCULATE", *READING) else [])
    return Observation.of(move, summary, seen)


def _scouted(work: Work) -> list[Evidence]:
    """The search for the whole question may have found what a shorter query misses."""
    is_unread = work.strategy.focused and not work.node.trail and work.run.form_of(work.node) == "answer"
    return tree.asked_above(work.run, work.node).seen if is_unread else []


def _conclude(node: Node, finding: Claim | None, why_not: str, *, from_memory: bool) -> None:
    node.finding, node.kept = finding, []
    node.status = "answered" if finding else "not_found"
    node.from_memory = from_memory and finding is not None
    summary = "Answered." if finding else why_not or "No answer in the sources."
    node.trail.append(Move(action="GENERATE_ANSWER", summary=summary))


def _give_up(_: Run, node: Node) -> None:
    node.status = "failed"


def _to_solve(run: Run) -> list[Node]:
    """A grid's cells come a few at a time, row by row, as a ticket for each would hold the whole budget."""
    ready = [node for node in tree.ready(run) if node.is_worded and not node.is_row]
    at_once = max(FEWEST_CELLS, 2 * run.profile.calls_at_once)
    return [node for node in ready if not node.column] + [node for node in ready if node.column][:at_once]


SOLVE = StepKind(
    "solve",
    "research",
    _to_solve,
    solve,
    doing="Researching",
    done="Researched: {question}",
    searches=True,
    needs_searches=lambda node: not node.trail,
)
