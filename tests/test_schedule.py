"""Whatever the order and outcome of steps, a run keeps its budget and ends in one report."""

from hypothesis import given
from hypothesis import strategies as st

from agent.research import schedule, tree
from storage.records import ROOT, Budget, Claim, Move, Node, Profile, Report, Run, Ticket

BUDGETS = st.builds(
    Budget,
    nodes=st.integers(1, 10),
    waves=st.integers(1, 4),
    steps=st.integers(1, 3),
    tokens=st.integers(1, 1000) | st.just(10**6),
    searches=st.integers(1, 30),
    seconds=st.integers(1, 100),
    dollars=st.none(),
)
FINDING = Claim(text="Found.", verified=True)


def carry_out(run: Run, ticket: Ticket, data: st.DataObject) -> None:
    """The effects that a step of this kind can have."""
    node = run.node(ticket.node)
    if ticket.tokens and data.draw(st.integers(0, 4)) == 4:
        node.failures += 1
        return
    node.failures = 0
    if ticket.kind in ("scout", "solve"):
        node.trail.append(Move(action="SEARCH_WEB"))
    if ticket.kind in ("plan", "reflect"):
        parents = data.draw(st.lists(st.sampled_from(run.nodes), min_size=ticket.kind == "plan", max_size=4))
        drafts = [tree.Draft("?", "", "", parent.id, [] if parent.asked else [parent.id]) for parent in parents]
        tree.open_wave(run, drafts, "", checked=False)
        node.wants_plan, run.exploring = False, bool(drafts)
    elif ticket.kind == "solve" and (len(node.trail) >= run.budget.steps or data.draw(st.booleans())):
        node.status = data.draw(st.sampled_from(["answered", "not_found", "failed"]))
    elif ticket.kind == "synthesise":
        assert not any(
            other.kind == "synthesise" and run.node(other.node) in tree.descendants(run, node) for other in run.tickets
        )
        node.synthesis = FINDING
    elif ticket.kind == "report":
        assert not any(other.status in tree.UNSETTLED for other in tree.sub_questions(run))
        run.reports.append(Report(question="?"))
        run.report_due, node.status = False, "answered"
    elif ticket.kind == "propose":
        run.proposals_due = False


@given(BUDGETS, st.data())
def test_a_run_keeps_its_budget_and_ends_in_one_report(budget: Budget, data: st.DataObject) -> None:
    run = Run(
        id="r",
        question="?",
        domain_id=1,
        depth="quick",
        budget=budget,
        profile=Profile(prompt_tokens=10, reply_tokens=10),
        nodes=[Node(id=ROOT, question="?", asked=True, wants_plan=True)],
    )
    schedule.advance(run)
    while run.tickets:
        assert run.issued < 300
        live = [ticket.node for ticket in schedule.live_tickets(run)]
        assert len(live) == len(set(live))
        ticket = run.tickets.pop(data.draw(st.integers(0, len(run.tickets) - 1)))
        run.usage.input_tokens += ticket.tokens - data.draw(st.integers(0, ticket.tokens))
        run.usage.searches += ticket.searches
        run.usage.seconds += 1
        if schedule.is_live(run, ticket):
            carry_out(run, ticket, data)
        if run.report_due and data.draw(st.integers(0, 40)) == 23:
            schedule.close(run, "The analyst asked for the report.")
        schedule.advance(run)
        settled = run.model_copy(deep=True)
        schedule.advance(run)
        assert run == settled, "asking again changes nothing"

    assert (run.status, len(run.reports)) == ("done", 1)
    assert run.usage.tokens <= budget.tokens
    assert run.usage.searches <= budget.searches
    assert len(run.nodes) - 1 <= budget.nodes
    assert len(run.waves) <= budget.waves
