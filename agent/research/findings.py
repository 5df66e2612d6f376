"""A run's working memory: its findings and their evidence, as later steps read them."""

from collections.abc import Iterable, Iterator
from itertools import zip_longest

from agent.evidence import meaning, support
from agent.evidence.sheet import unique
from agent.research import tree
from agent.sources import filters
from agent.text.words import name_terms, terms
from storage.claims import FAILED, Claim, Evidence
from storage.records import Node, Run


def answered(run: Run) -> list[Node]:
    return [node for node in tree.sub_questions(run) if node.status == "answered"]


def under(run: Run, node: Node) -> list[Node]:
    """The findings that a node is built from. A merged child speaks for its whole branch."""
    found = []
    for child in tree.children(run, node):
        if child.best and not child.asked:
            found.append(child)
        if not child.synthesis:
            found += under(run, child)
    return found


def lines(nodes: Iterable[Node], *, merged: bool = False) -> list[str]:
    rows = []
    for node in nodes:
        claim = node.best if merged else node.finding
        note = " (the analyst's correction, which overrules the sources)" if node.by_analyst else ""
        if claim and claim.evidence:
            answer = claim.text + (note if claim.stands else f" (unverified: {claim.doubt})")
        else:
            tried = "; ".join(move.argument for move in node.trail if move.action == "SEARCH_WEB")
            answer = f"Not found, by these searches: {tried}" if tried else "Not found."
        rows.append(f"{node.id[1:]}. {node.question} {answer}")
    return rows


def as_claim(node: Node) -> Claim:
    """A bare name says little, so it is shown with the question that it answers."""
    assert node.finding is not None
    if node.column:
        return node.finding.model_copy(update={"text": f"{node.finding.said}.", "question": "", "subject": ""})
    if name_terms(node.question) <= terms(node.answer) and len(node.answer.split()) > 3:
        return node.finding
    joined = f"{node.question} {node.answer.rstrip('.')}."
    # A whole sentence was checked without its question, whose figures must not share in its verdict.
    is_sentence = node.finding.verified and not node.by_analyst and not meaning.question_of(node.finding)
    if is_sentence and support.objection(joined, node.finding.evidence):
        return node.finding
    return node.finding.model_copy(update={"text": joined})


def steps(run: Run) -> list[str]:
    """The trajectory: each sub-question with what was done for it."""
    return [
        " ".join([f"{node.id[1:]}. Wave {node.wave}: {node.question}", *_choices(node)])
        + f" Result: {node.status.replace('_', ' ')}{', but unverified' * (node.flag in FAILED)}."
        for node in tree.sub_questions(run)
    ]


def _choices(node: Node) -> list[str]:
    """Every solver begins by recalling and ends by answering. Shown those moves, a model draws lessons about them."""
    chosen = (move for move in node.trail if move.argument or move.problem)
    return [f"{move.action} {move.argument}: {move.problem or move.summary}" for move in chosen]


def quotes(nodes: Iterable[Node]) -> list[Evidence]:
    """The evidence of some findings, taken in turns so that a cut costs each the same."""
    return _in_turns(node.best.evidence for node in nodes if node.best)


def unread(run: Run) -> list[Evidence]:
    """The best of what the scout and the solvers saw, cited or not."""
    seen = _in_turns(node.seen for node in run.nodes if node.status != "pruned" and not node.by_analyst)
    # A question pruned before it had a finding is still one that the analyst does not want answered.
    unwanted = [terms(node.question) for node in tree.pruned(run)]
    wanted = (item for item in seen if not any(own <= terms(item.quote) for own in unwanted if len(own) > 1))
    late = {item.url for item in run.excluded if item.why in filters.OUT_OF_PERIOD}
    return [item for item in wanted if item.url not in late][:80]


def all_evidence(run: Run) -> Iterator[Evidence]:
    claims = [claim for node in run.nodes for claim in (node.finding, node.synthesis, node.overruled, node.former)]
    reports = list(filter(None, [*run.reports, *(report.as_written for report in run.reports), run.draft]))
    claims += [claim for report in reports for claim in (*report.statements, *report.second_opinions)]
    claims += [claim for report in reports for own in report.sections for block in own.whole for claim in block.claims]
    claims += [claim for refresh in run.refreshes for change in refresh.changes for claim in change.claims]
    cited = [item for claim in claims if claim for own in (claim, claim.alternative) if own for item in own.evidence]
    for item in (*cited, *run.banned_quotes, *(item for node in run.nodes for item in (*node.seen, *node.kept))):
        yield from item.with_inputs


def _in_turns(groups: Iterable[list[Evidence]]) -> list[Evidence]:
    return unique(item for turn in zip_longest(*groups) for item in turn if item)
