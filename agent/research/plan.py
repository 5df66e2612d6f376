"""Scouting a question, planning its first wave, and reflecting on each wave to open the next."""

from pydantic import BaseModel

from agent.research import findings, guards, small, tree
from agent.research.sheet import unique
from agent.research.work import Effect, Work
from agent.text.clean import count, shorten
from agent.text.words import name_terms, terms
from storage.records import Move, Node, Run

LEADS = 8


class FirstQuestion(BaseModel):
    question: str
    reason: str = ""
    query: str = ""


class Question(FirstQuestion):
    follows: list[int] = []


class Plan(BaseModel):
    reason: str = ""
    questions: list[FirstQuestion]


class Reflection(BaseModel):
    gaps: list[str] = []
    contradictions: list[str] = []
    reason: str = ""
    questions: list[Question]


def scout(work: Work) -> Effect:
    question = work.node.query or work.node.question
    facts = work.recall(question, "fact")
    # A small model plans without the results, so a remembered first hop saves this search too.
    searching = work.reader.may_search and not (work.small and small.remembered_hops(question, facts))
    hits = work.reader.search(question) if searching else []
    seen = unique([*work.quotes_of(facts), *work.best_sentences(question, hits)])
    trail = [
        Move(action="SEARCH_MEMORY", summary=f"Recalled {count(len(facts), 'fact')}."),
        Move(action="SEARCH_WEB", argument=shorten(question, 400), summary=f"Found {count(len(hits), 'source')}."),
    ]

    def effect(_: Run, node: Node) -> None:
        node.seen, node.trail = seen, trail if searching else trail[:1]

    return effect


def plan(work: Work) -> Effect:
    run, node = work.run, work.node
    width = tree.wave_width(run) if node.asked else min(3, tree.room(run))
    drafts: list[tree.Draft] = []
    reason = ""
    if work.may_call and width and work.small:
        drafts = small.plan(work, width)
    elif work.may_call and width:
        earlier = findings.quotes(findings.answered(run)) if node.asked else []
        evidence = unique([*findings.quotes([node]), *node.seen[:6], *earlier, *node.seen])
        reply, _ = work.consult(
            "planner",
            "plan",
            Plan,
            evidence,
            rules=work.rules(node.question, "decomposition", "craft", "web_action"),
            cases=work.cases(node.question),
            findings=work.lines(findings.lines(findings.answered(run)), 0.35),
            leads=guards.leads(run, evidence[:6], LEADS),
            width=width,
        )
        offered = [
            tree.Draft(item.question, shorten(item.reason, 300), item.query, node.id) for item in reply.questions
        ]
        drafts, reason = guards.admit(run, offered, width), reply.reason
        if not drafts and node.asked and work.tools:  # only a solver has the tools
            drafts = [tree.Draft(shorten(node.question, 600), "It needs no splitting.", node.query, node.id)]

    def effect(run: Run, node: Node) -> None:
        node.wants_plan = False
        if not drafts and not node.asked:
            run.warnings.append(f"Digging deeper found nothing new to ask under: {shorten(node.question, 120)}")
        label = shorten(reason, 200) or ("The first things to find out" if node.asked else "Digging deeper")
        tree.open_wave(run, drafts, label, checked=run.supervision != "auto", counted=node.asked)

    return effect


def reflect(work: Work) -> Effect:
    run, focus, width = work.run, work.node, tree.wave_width(work.run)
    settled = [node for node in tree.sub_questions(run) if node.status in ("answered", "not_found", "failed")]
    reply, drafts = Reflection(questions=[]), []
    if work.small:
        drafts = small.reflect(work, width)
    elif work.may_call:
        cited = findings.quotes(settled)
        evidence = unique([*cited, *work.unread()])
        reply, _ = work.consult(
            "planner",
            "reflect",
            Reflection,
            evidence,
            rules=work.rules(focus.question, "decomposition", "craft", "web_action"),
            findings=work.lines(findings.lines(settled), 0.5),
            leads=guards.leads(run, evidence[: len(cited) + 2], LEADS),
            width=width,
        )
        drafts = guards.admit(run, [_place(item, settled, focus) for item in reply.questions], width)

    def effect(run: Run, _: Node) -> None:
        run.gaps, run.contradictions, run.exploring = reply.gaps, reply.contradictions, bool(drafts)
        label = shorten(reply.reason, 200) or "Following up on what was found"
        tree.open_wave(run, drafts, label, checked=run.supervision == "waves")

    return effect


def _place(item: Question, settled: list[Node], focus: Node) -> tree.Draft:
    """Under the finding that the model named, or else the one whose answer gave the question its names."""
    by_number = {int(node.id[1:]): node for node in settled}
    follows = [by_number[number] for number in dict.fromkeys(item.follows) if number in by_number]
    if not follows:
        new_names = name_terms(item.question) - terms(focus.question)
        follows = [node for node in settled if new_names & (terms(node.answer) - terms(node.question))][:1]
    reason = shorten(item.reason, 300) or (f"Follows from: {follows[0].answer}" if follows else "Still open.")
    return tree.Draft(item.question, reason, item.query, (follows or [focus])[0].id, [node.id for node in follows])
