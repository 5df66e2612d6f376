"""A domain's own documents: adding them, and searching them by words and by meaning."""

from collections import Counter, defaultdict

from langchain_text_splitters import RecursiveCharacterTextSplitter
from sqlalchemy import select

from agent.home import Home
from agent.sources.hits import Hit
from agent.text.words import content_words
from storage import documents, sources
from storage.records import Source
from storage.tables import DocumentRow, PassageRow

CANDIDATES = 30
_splitter = RecursiveCharacterTextSplitter(
    ["\n\n", ". ", "。", "\n", " ", ""], keep_separator="end", chunk_size=1000, chunk_overlap=0
)


def passages(text: str) -> list[tuple[int, int]]:
    spans, end = [], 0
    for chunk in _splitter.split_text(text):
        start = text.index(chunk, end)
        end = start + len(chunk)
        spans.append((start, end))
    return spans


def add(home: Home, domain_id: int, name: str, source: Source, actor: str) -> str:
    """Store a document, in place of an earlier one of that name. Says which of the two happened."""
    spans = passages(source.text)
    with home.db.write() as session:
        earlier = documents.find(session, domain_id, name)
        if earlier and earlier.source_id == source.id:
            return "unchanged"
        if earlier:
            documents.remove(session, earlier)
        documents.add(session, domain_id, name, source, spans, actor)
    return "replaced" if earlier else "added"


def search(home: Home, domain_id: int, query: str, count: int) -> list[Hit]:
    by_meaning = [int(item) for item, _ in home.index.nearest([documents.collection(domain_id)], query, CANDIDATES)]
    with home.db.read() as session:
        by_words = documents.matching(session, domain_id, list(dict.fromkeys(content_words(query)))[:64], CANDIDATES)
        fused: Counter[int] = Counter()
        for ranking in (by_words, by_meaning):
            fused.update({item: 10_000 // (5 + rank) for rank, item in enumerate(ranking)})
        rows = session.execute(
            select(PassageRow.id, DocumentRow.source_id, PassageRow.start, PassageRow.end)
            .join(DocumentRow)
            .where(PassageRow.id.in_(fused), DocumentRow.domain_id == domain_id)
        ).all()
        spans: defaultdict[str, list[tuple[int, int]]] = defaultdict(list)
        for row in sorted(rows, key=lambda row: -fused[row.id])[:count]:
            spans[row.source_id].append((row.start, row.end))
        stored = sources.load(session, spans)
    return [Hit(stored[source_id], tuple(sorted(found))) for source_id, found in spans.items()]
