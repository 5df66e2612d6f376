"""Planning, reflecting and reporting with a small model.

Such a model can split off one hop and read one fact. Asked to reflect, it repeats the question; asked for lessons,
it writes platitudes. So the code does those parts, from what the model found.
"""

from collections.abc import Sequence

from pydantic import BaseModel

from agent.memory import cases
from agent.research import evidence, findings, guards, rewrite, tree
from agent.research.solve import Answer, says_something
from agent.research.work import Work
from agent.text import language
from agent.text.clean import fit
from agent.text.words import content_words, name_terms, terms
from storage.records import Claim, Evidence, Node, Run


class Split(BaseModel):
    first: list[str]


def plan(work: Work, width: int) -> list[tree.Draft]:
    run, node = work.run, work.node
    limits = {"first": {"minItems": 1, "maxItems": min(2, width)}}
    rules = work.rules(node.question, "decomposition", "craft")
    reply, _ = work.consult("planner", "split", Split, limits=limits, rules=rules, shots=_shots(work))
    # Names from the prompt's examples leak into its questions.
    own = [question for question in reply.first if name_terms(question) <= terms(node.question)]
    if described := rewrite.description(node.question):
        # It often restates the whole question in other words. A real first hop is a part of it.
        parts = [question for question in own if terms(question) - {"name"} <= terms(described)]
        own = parts or [f"What is the name of {described}?"]
    drafts = [tree.Draft(question, "The question rests on this.", question, node.id) for question in own]
    return guards.admit(run, drafts, width) or _from_leads(run, node, width)


def _shots(work: Work) -> list[tuple[str, str]]:
    """Cases as examples to copy, which is all that a small model can do with them. So failures stay out."""
    shots = []
    for entry in work.recall(cases.headline(work.node.question), "case"):
        question, steps, worked = cases.parts(entry.text) or ("", [], False)
        first = [fit(step, 30) for step in steps if step.endswith("?") and "[name]" not in step][:2]
        if worked and first:
            shots.append((fit(question, 40), Split(first=first).model_dump_json()))
            work.memory_used.append(entry.ref)
    return shots[:4]


def _from_leads(run: Run, node: Node, width: int) -> list[tree.Draft]:
    """With no usable plan, look up the names that the first search turned up."""
    wanted = " ".join(word for word in content_words(node.question)[:12] if not terms(word) & name_terms(node.question))
    drafts = [
        tree.Draft(f"Who or what is {lead}?", "A name in the first results.", f"{lead} {wanted}", node.id)
        for lead in guards.leads(run, [*findings.quotes([node]), *node.seen][:3], 2)
    ]
    return guards.admit(run, drafts, width)


def reflect(work: Work, width: int) -> list[tree.Draft]:
    """Ask the question again, with the names found in place of their descriptions."""
    run, drafts = work.run, []
    for node in findings.under(run, work.node):
        question = rewrite.substitute(work.node.question, node.question, node.answer)
        if question and node.finding and node.finding.verified and not tree.children(run, node):
            reason = f"The question again, now that this is known: {node.answer}"
            drafts.append(tree.Draft(question, reason, question, node.id, [node.id]))
    return guards.admit(run, drafts, width)


def report(work: Work, pool: Sequence[Evidence]) -> tuple[Claim | None, list[Claim]]:
    """The short answer, and the findings as its claims."""
    run = work.run
    found = findings.under(run, work.node)
    claims = [as_claim(node) for node in found]
    restated = _restated(run, work.node)
    # With one rewriting of the question, its answer is the answer: reading both hops at once only confuses.
    if len(restated) == 1 and (last := restated[0].finding) and last.verified:
        return last, claims
    cited = len(findings.quotes(found))
    reply, sheet = work.consult(
        "planner", "conclude", Answer, pool[: max(cited + 2, 6)], findings=work.lines(findings.lines(found), 0.3)
    )
    if not says_something(reply.answer):
        return None, claims
    answer = evidence.claim(reply.answer, reply.evidence, sheet)
    if reply.answer.strip(".").lower() in language.YES_AND_NO and any(claim.verified for claim in claims):
        answer = Claim(text=reply.answer, verified=True, evidence=findings.quotes(found))
    known = {item.key for claim in claims for item in claim.evidence}
    return answer, claims + [evidence.checked(item.quote, [item]) for item in answer.evidence if item.key not in known]


def as_claim(node: Node) -> Claim:
    """A bare name says little, so it is shown with the question that it answers."""
    assert node.finding is not None
    if name_terms(node.question) <= terms(node.answer) and len(node.answer.split()) > 3:
        return node.finding
    return node.finding.model_copy(update={"text": f"{node.question} {node.answer.rstrip('.')}."})


def _restated(run: Run, focus: Node) -> list[Node]:
    """The nodes that `reflect` opened."""
    return [
        node
        for node in findings.under(run, focus)
        for parent in map(run.node, node.depends_on)
        if node.question == rewrite.substitute(focus.question, parent.question, parent.answer)
    ]


def rules(run: Run) -> list[dict[str, object]]:
    """The split that worked, with the names taken out."""
    focus = run.node(run.focus)
    found: list[dict[str, object]] = []
    for node in _restated(run, focus):
        if node.finding and node.finding.verified:
            first = run.node(node.depends_on[0])
            pattern, hop = rewrite.masked([rewrite.description(focus.question) or focus.question, first.question])
            found.append(
                {
                    "kind": "decomposition",
                    "when": f'a question has words like "{pattern}"',
                    "advice": f'first ask "{hop}" and then ask the question again with the name found',
                    "steps": [int(first.id[1:]), int(node.id[1:])],
                }
            )
    return found
