"""Choosing the sentences that a model gets to see, by words and embeddings together."""

import math
import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from agent.models.embeddings import Embedder
from agent.sources.hits import Hit
from agent.text.sentences import sentences
from agent.text.words import stem, terms, words
from storage.records import Evidence, Source

_NOT_PROSE = re.compile(r"#|[*_ ]*(date|published)[*_ ]*:", re.IGNORECASE)


@dataclass(frozen=True)
class _Sentence:
    source: Source
    start: int
    end: int
    prior: float  # from the search engine's own order

    @property
    def text(self) -> str:
        return self.source.text[self.start : self.end]


def best_sentences(question: str, hits: Sequence[Hit], embedder: Embedder, limit: int) -> list[Evidence]:
    found = [
        _Sentence(hit.source, start, end, 1 / (1 + rank / 2))
        for rank, hit in enumerate(hits)
        for span in hit.spans or [(0, len(hit.source.text))]
        for start, end in sentences(hit.source.text, *span)
    ]
    found = [sentence for sentence in found if not _NOT_PROSE.match(sentence.text)] or found
    by_words = _word_scores(question, [f"{sentence.source.title} {sentence.text}" for sentence in found])
    rough = [score + 0.4 * sentence.prior for sentence, score in zip(found, by_words, strict=True)]
    shortlist = sorted(range(len(found)), key=lambda at: -rough[at])[: 2 * limit]
    by_meaning = _meaning_scores(
        question, [f"{found[at].source.title}: {found[at].text}" for at in shortlist], embedder
    )
    scores = {at: 0.5 * rough[at] + meaning for at, meaning in zip(shortlist, by_meaning, strict=True)}
    return [_quote(found[at]) for at in sorted(scores, key=lambda at: -scores[at])[:limit]]


def rerank(question: str, evidence: Sequence[Evidence], embedder: Embedder) -> list[Evidence]:
    texts = [f"{item.title}: {item.quote}" for item in evidence]
    pairs = zip(_word_scores(question, texts), _meaning_scores(question, texts, embedder), strict=True)
    scores = [0.5 * by_words + by_meaning for by_words, by_meaning in pairs]
    return [evidence[at] for at in sorted(range(len(evidence)), key=lambda at: -scores[at])]


def _word_scores(question: str, texts: Sequence[str]) -> list[float]:
    """The question's terms in each text, weighted by their rarity among the texts. The best text scores 1."""
    wanted = terms(question)
    matches = [wanted.intersection(map(stem, words(text))) for text in texts]
    frequency = Counter(term for match in matches for term in match)
    scores = [sum(math.log(1 + len(texts) / frequency[term]) for term in match) for match in matches]
    top = max(scores, default=0) or 1
    return [score / top for score in scores]


def _meaning_scores(question: str, texts: Sequence[str], embedder: Embedder) -> list[float]:
    return list(map(float, embedder.many(texts) @ embedder.one(question))) if texts else []


def _quote(sentence: _Sentence) -> Evidence:
    source = sentence.source
    place = bisect_right(source.places, sentence.start, key=lambda mark: mark[0])
    return Evidence(
        source=source.id,
        start=sentence.start,
        end=sentence.end,
        quote=sentence.text,
        url=source.url,
        title=source.title,
        published=source.published,
        place=source.places[place - 1][1] if place else "",
    )
