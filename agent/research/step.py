"""Carrying out one ticket, and committing its result if the ticket still stands."""

import logging
import time
from collections.abc import Callable
from contextlib import suppress

from agent.errors import DeskError, ModelFaultError, ProviderError, StepError
from agent.home import Home
from agent.lab import baselines
from agent.memory import propose
from agent.research import budget, ledger, plan, restate, schedule, solve, synthesise
from agent.research.work import Effect, Work
from agent.text.clean import shorten
from storage import runs
from storage.records import Node, Run, StepKind

log = logging.getLogger(__name__)

MOST_EXCLUSIONS = 2000


def _react(work: Work) -> Effect:
    from agent.lab import react  # LangChain's agents are slow to import, and only the Lab needs them

    return react.step(work)


STEPS: dict[StepKind, tuple[Callable[[Work], Effect], str]] = {
    "scout": (plan.scout, "Searched the question itself"),
    "plan": (plan.plan, "Planned a wave"),
    "restate": (restate.restate, "Checked against the new findings: {question}"),
    "solve": (solve.solve, "Researched: {question}"),
    "reflect": (plan.reflect, "Reflected on the findings"),
    "synthesise": (synthesise.synthesise, "Merged the findings under: {question}"),
    "report": (synthesise.report, "Wrote the report"),
    "propose": (propose.propose, "Proposed memory for review"),
    "answer": (baselines.answer, "Answered in one step"),
    "react": (_react, "Took a ReAct step"),
}


def perform(home: Home, step_id: str) -> None:
    """Safe to call twice: a ticket that is gone does nothing."""
    with home.db.read() as session:
        run = runs.load(session, step_id.rpartition(".")[0])
    ticket = next((ticket for ticket in run.tickets if ticket.id == step_id), None) if run else None
    if not run or not ticket:
        return
    work, started = Work(home, run, ticket), time.time()
    outcome: Effect | DeskError | None = None
    if run.status == "running" and schedule.is_live(run, ticket):
        try:
            if work.may_call:
                run.profile = budget.profile(home.settings, home.chat.name("solver"), home.chat.name("planner"))
                started = time.time()  # waiting for the built-in model's download is not research time
            outcome = STEPS[ticket.kind][0](work)
        except ModelFaultError as error:
            outcome = StepError(str(error)) if _model_is_up(work) else error
        except DeskError as error:
            outcome = error
        except Exception as error:
            log.exception("run=%s node=%s step=%s failed", run.id, ticket.node, ticket.kind)
            outcome = DeskError(f"A step failed unexpectedly ({type(error).__name__}). The log has the details.")
    with suppress(ledger.UnknownRunError), ledger.changing(home, run.id, ledger.AGENT) as change:
        _commit(change, work, outcome, started)


def _model_is_up(work: Work) -> bool:
    """Tells one request that the server cannot handle, which costs a node, from an outage, which stops the run."""
    try:
        work.usage += work.home.chat.ping("solver" if work.ticket.kind == "solve" else "planner").usage
    except (ProviderError, StepError):
        return False
    return True


def _commit(change: ledger.Change, work: Work, outcome: Effect | DeskError | None, started: float) -> None:
    run, ended = change.run, time.time()
    ticket = next((ticket for ticket in run.tickets if ticket.id == work.ticket.id), None)
    if not ticket:
        return
    run.tickets.remove(ticket)
    node = run.node(ticket.node)
    work.usage.searches = work.reader.searches
    node.usage += work.usage.model_copy(update={"seconds": ended - started})
    run.usage += work.usage.model_copy(update={"seconds": max(0, ended - max(started, run.clock))})
    run.clock = ended
    _note_exclusions(run, work)
    run.read |= work.read if run.lab else {}
    if work.usage.model_calls:
        run.profile = work.run.profile
    # A step that read a source which has been banned meanwhile is simply scheduled again.
    if outcome is None or not schedule.is_live(run, ticket) or work.shown.intersection(run.banned):
        return
    if isinstance(outcome, StepError) and (work.may_call or ticket.searches):
        node.failures, node.error = node.failures + 1, str(outcome)
        change.text = f"A step went wrong: {outcome}"
    elif isinstance(outcome, DeskError):
        if run.status == "running":
            run.status, run.error, change.text = "failed", str(outcome), f"Stopped: {outcome}"
    else:
        outcome(run, node)
        _settle(run, node, work)
        propose.store(change.session, work.proposals)
        change.text = STEPS[ticket.kind][1].format(question=shorten(node.question, 120))


def _note_exclusions(run: Run, work: Work) -> None:
    listed = {item.url: item for item in [*run.excluded, *work.reader.excluded, *work.view.excluded]}
    run.excluded = list(listed.values())[:MOST_EXCLUSIONS]
    run.warnings += [text for text in dict.fromkeys(work.reader.warnings) if text not in run.warnings]


def _settle(run: Run, node: Node, work: Work) -> None:
    if node.failures >= schedule.ATTEMPTS and work.ticket.kind in ("scout", "plan", "reflect", "propose"):
        run.warnings.append(f"The {work.ticket.kind} step was given up after {node.failures} attempts. {node.error}")
    node.failures, node.error = 0, node.error if node.status == "failed" else ""
    node.memory_used = list({ref.id: ref for ref in [*node.memory_used, *work.memory_used]}.values())
