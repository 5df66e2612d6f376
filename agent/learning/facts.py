"""A run's findings as facts worth keeping: whole, new, and one statement each."""

from collections.abc import Sequence
from typing import Any

from pydantic import BaseModel

from agent.evidence import support
from agent.memory import compare, novelty, similar, subjects
from agent.memory.judging import Pair
from agent.research import asides, findings
from agent.research.work import Work
from agent.sources import filters
from agent.text.clean import one_line, shorten
from agent.text.sentences import sentences
from agent.text.words import figures, lead_word, name_terms, names, overlap, terms
from storage.claims import Claim, Evidence
from storage.entries import Entry
from storage.records import Node, Run

PROPOSED = ("supported", "analyst")  # a calculation is made anew, from the facts that it rests on
MOST_WEIGHED = 100  # claims, of which a grid has thousands
MOST_PARTS = 6


class Statement(BaseModel):
    """A candidate, or a part of one, as the proposer words it."""

    candidate: int
    text: str
    subject: str = ""
    period: str = ""
    quotes: list[int] = []


def fact_from(run: Run, claim: Claim, node: Node | None) -> Entry:
    text = _statement(claim, node)
    borne_out = claim.stands and claim.verdict != "analyst"
    return Entry(
        domain_id=run.domain_id,
        **_said(
            text, [item.model_copy(update={"entry": None}) for item in claim.evidence], claim.subject or claim.question
        ),
        doubt="" if borne_out else claim.doubt or support.doubt(claim.text, claim.evidence),
        ruling=None if claim.verdict == "word_checked" else claim.ruling,
        origin="run",
        run_id=run.id,
        nodes=[node.id] if node else sorted({item.node for item in claim.evidence} - {""}),
        question=shorten(node.question, 600) if node else "",
    )


def _said(text: str, evidence: list[Evidence], asked: str) -> dict[str, Any]:
    dates = [item.modified or item.published for item in evidence]
    dated = max(filter(None, dates)) if dates and all(dates) else None
    about = {"subject": subjects.named_in(text, asked), "period": subjects.period_in(text)}
    return {"text": text, "evidence": evidence, "dated": dated} | about


def _statement(claim: Claim, node: Node | None) -> str:
    """For a bare name, its sentence. If that leans on another ("It bought Acme."), the question with its answer."""
    asked = node.question if node else claim.question
    if _is_whole(claim.text, claim.subject, asked) or [item.kind for item in claim.evidence] != ["quote"]:
        return claim.text
    quote = one_line(claim.evidence[0].quote)
    return quote if _is_whole(quote, claim.subject, asked) or not asked else f"{asked} {claim.text.rstrip('.')}."


def _is_whole(text: str, row: str, asked: str) -> bool:
    """A cell's fact must name its row."""
    is_sentence = compare.stands_alone(text) and not text.partition(" ")[0].islower()
    return is_sentence and _names_someone(text, asked) and terms(lead_word(row)) <= terms(text)


def _names_someone(text: str, asked: str) -> bool:
    """If the question does: "Profit fell to 41 million" does not say whose."""
    first, _, rest = text.partition(" ")
    return not names(asked) or bool(names(rest) or terms(first) & name_terms(asked))


def is_worth_keeping(claim: Claim, fact: Entry) -> bool:
    quoted = all(item.kind == "quote" for item in claim.evidence) and not all(item.entry for item in claim.evidence)
    whole = compare.stands_alone(fact.text) and not compare.lists_only_some(fact.text, fact.evidence)
    return claim.verdict in PROPOSED and quoted and whole


def of(run: Run) -> list[Entry]:
    """Best first: findings that the report cites, the report's own claims, then the other findings."""
    claims = [claim for claim in run.report.findings if not claim.subject] if run.report else []
    cited = {item.key for claim in claims for item in claim.evidence}
    # A guided report lists its findings, which come next anyway.
    found: list[tuple[int, Claim, Node | None]] = [(1, claim, None) for claim in claims if "? " not in claim.text]
    for node in findings.answered(run):
        if claim := node.finding:
            found.append((0 if any(item.key in cited for item in claim.evidence) else 2, claim, node))
    facts, asked = list[Entry](), " ".join(node.question for node in run.nodes)
    for _, claim, source_node in sorted(found, key=lambda item: item[0])[:MOST_WEIGHED]:
        fact = fact_from(run, claim, source_node)
        is_named = source_node or _names_someone(fact.text, asked)
        if is_named and is_worth_keeping(claim, fact) and not any(_restates(fact, other) for other in facts):
            facts.append(fact)
    return facts


def _restates(fact: Entry, other: Entry) -> bool:
    same_quotes = {item.key for item in fact.evidence} <= {item.key for item in other.evidence}
    nothing_new = name_terms(fact.text) <= terms(other.text) and figures(fact.text) <= figures(other.text)
    return same_quotes and nothing_new and overlap(fact.text, other.text) >= 0.7


def split(work: Work, facts: Sequence[Entry], worded: Sequence[Statement], numbers: Sequence[int]) -> list[Entry]:
    """As the proposer has worded them, by their `numbers`, or else by their sentences.

    Each part is checked against its own quotes. Unless all of a fact's parts pass, it stays whole.
    """
    parts = [
        _as_worded(fact, [own for own in worded if own.candidate == number]) or _by_sentence(fact)
        for number, fact in zip(numbers, facts, strict=True)
    ]
    claims = {
        (at, part.text): support.drafted(part.text, part.evidence)
        for at, fact in enumerate(facts)
        for part in parts[at]
        if (part.text, part.evidence) != (fact.text, fact.evidence)
    }
    asides.check(work, list(claims.values()))
    found = []
    for at, fact in enumerate(facts):
        checked = [(part, claims.get((at, part.text))) for part in parts[at]]
        if all(not claim or is_worth_keeping(claim, part) for part, claim in checked):
            found += [part.model_copy(update={"ruling": own.ruling}) if own else part for part, own in checked]
        else:
            found.append(fact)
    return found


def _as_worded(fact: Entry, statements: Sequence[Statement]) -> list[Entry]:
    parts = []
    for own in statements[:MOST_PARTS]:
        cited = [item for number, item in enumerate(fact.evidence, 1) if number in own.quotes] or fact.evidence
        part = _part(fact, support.plain(own.text, fact.evidence), cited) if _may_be_split(fact) else fact
        subject, period = (shorten(text, subjects.LONGEST) for text in (own.subject, own.period))
        # Nothing checks these two, so they may bring in no name or figure of their own.
        about = {"subject": subject} if terms(subject) and terms(subject) <= terms(part.text) else {}
        about |= {"period": period} if figures(period) <= figures(part.text) else {}
        parts.append(part.model_copy(update=about))
    return list({part.text: part for part in parts}.values())


def _by_sentence(fact: Entry) -> list[Entry]:
    said = [fact.text[start:end] for start, end in sentences(fact.text)]
    if not (_may_be_split(fact) and 1 < len(said) <= MOST_PARTS and all(map(compare.stands_alone, said))):
        return [fact]
    own = (support.best_quote(text, "", fact.evidence) for text in said)
    return [_part(fact, text, [best] if best else fact.evidence) for text, best in zip(said, own, strict=True)]


def _may_be_split(fact: Entry) -> bool:
    """What a person has confirmed keeps its words."""
    return fact.change == "add" and fact.verdict == "supported"


def _part(fact: Entry, text: str, evidence: list[Evidence]) -> Entry:
    """It answers the whole fact's question only if it is all of that fact."""
    return fact.model_copy(
        update=_said(text, evidence, fact.question) | {"question": fact.question * (overlap(fact.text, text) > 0.7)}
    )


def without_repeats(work: Work, facts: Sequence[Entry]) -> list[Entry]:
    """A model compares each with its nearest approved facts. A repeat can still bring one a source, or renew it."""
    near = {
        at: [
            old
            for old in similar.worth_comparing(fact, similar.approved(work.services, fact))
            if not (filters.lateness(work.run.scope, old.dated) or work.vetoes.covers_entry(old))
        ]
        for at, fact in enumerate(facts)
        if fact.change == "add"
    }
    ranks = range(similar.MOST_COMPARED)
    judged = asides.relate(work, [Pair(facts[at], old[n]) for n in ranks for at, old in near.items() if old[n:]])
    found = []
    for at, fact in enumerate(facts):
        same = next((old for old in near.get(at, ()) if judged.repeats(fact, old)), None)
        found.append(novelty.as_addition(work.services, fact, same) if same else fact)
    return list({fact.text: fact for fact in found if fact}.values())
