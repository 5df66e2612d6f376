"""What steering does to a run's proposals: it withdraws those that lost their ground, and offers rules of its own."""

from collections.abc import Sequence

from agent.learning import facts, propose
from agent.memory.compare import stands_alone
from agent.research import findings, tree
from agent.research.vetoes import Vetoes
from agent.text.clean import one_line, shorten
from agent.text.masking import masked
from storage import entry_search, memory
from storage.claims import Claim, Ruling
from storage.database import Session
from storage.entries import Entry, Kind
from storage.entry_search import EntryFilter
from storage.records import Node, Run


def withdraw(session: Session, run: Run, nodes: Sequence[Node], actor: str) -> None:
    """A proposal that someone has worked on is rejected rather than deleted, so that their words can be had back."""
    changed = {node.id for node in nodes}
    pruned = {node.id for node in run.nodes if node.status == "pruned"}
    corrected, vetoes = {node.id for node in run.nodes if node.by_analyst}, Vetoes.of(run)
    for entry in entry_search.find(session, EntryFilter(run_id=run.id, status="pending")):
        if entry.change == "retire":  # it rests on the lack of a quote
            continue
        if entry.kind == "fact":
            found_by = {*entry.nodes, *(item.node for item in entry.evidence)}
            lost_ground = bool(changed & found_by) or any(map(vetoes.covers, entry.evidence))
            lost_ground |= vetoes.strikes(entry.text) or _is_unconfirmed(entry, run)
        elif entry.origin == "steering" and entry.kind != "case":  # its prune or correction may have been taken back
            lost_ground = not (pruned if entry.kind == "decomposition" else corrected).issuperset(entry.nodes)
        else:
            lost_ground = entry.origin == "run" and entry.kind != "case" and pruned.issuperset(entry.nodes)
        if lost_ground and entry.version == 1:
            memory.remove(session, entry)
        elif lost_ground:
            memory.revise(session, entry, {"status": "rejected"}, actor, "withdrawn", memory.new_id())


def _is_unconfirmed(entry: Entry, run: Run) -> bool:
    """Whether it was proposed on a confirmation that has been taken back."""
    confirmed = {made.text for made in run.claim_decisions if not made.struck}
    return bool(entry.evidence and entry.ruling and entry.ruling.method == "person") and entry.text not in confirmed


def from_confirmation(run: Run, claim: Claim, by: str) -> list[Entry]:
    confirmed = claim.model_copy(update={"ruling": Ruling(verdict="analyst", method="person", by=by)})
    fact = facts.fact_from(run, confirmed, None).model_copy(update={"origin": "steering"})
    quoted = all(item.kind == "quote" for item in claim.evidence)
    return [fact] if quoted and fact.text == claim.text and stands_alone(fact.text) and not claim.verified else []


def from_prune(run: Run, node: Node, reason: str) -> list[Entry]:
    if node.asked or node.in_grid:
        return []
    wording = 'When a question is like "{1}", leave out sub-questions like "{0}"'
    return _rule(run, node, "decomposition", wording, reason)


def from_correction(run: Run, node: Node, reason: str) -> list[Entry]:
    """The answer as a fact on the analyst's word, and a rule if the agent had got it wrong."""
    fact = Entry(
        domain_id=run.domain_id,
        text=findings.as_claim(node).text,
        origin="steering",
        run_id=run.id,
        nodes=[node.id],
        question=shorten(node.question, 600),
    )
    wording = 'When answering a question like "{0}", ' + (
        "confirm the answer in a second source, the most recent first"
        if node.overruled
        else "try other wordings and sources before giving up"
    )
    return [fact, *_rule(run, node, "web_action", wording, reason)]


def _rule(run: Run, node: Node, kind: Kind, wording: str, reason: str) -> list[Entry]:
    """With names and figures masked, because a rule holds method only."""
    questions = [shorten(other.question, 200) for other in (node, tree.asked_above(run, node))]
    text = wording.format(*masked(questions))
    if reason := one_line(reason).rstrip("."):
        opener = reason.split()[0]
        reason = propose.in_sentence(reason) if propose.is_general(opener, run) else reason
        text += f": {reason if propose.is_general(reason, run) else masked([*questions, reason])[-1]}"
    return [
        Entry(domain_id=run.domain_id, kind=kind, text=f"{text}.", origin="steering", run_id=run.id, nodes=[node.id])
    ]
