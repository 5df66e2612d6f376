"""Searching by words: FTS5 on SQLite, text search on Postgres. The indexes are made in migration 0001."""

from collections.abc import Sequence

from sqlalchemy import ColumnElement, Integer, and_, func, literal_column, text
from sqlalchemy.orm import Session

from storage.tables import EntryRow

_BY_BM25 = text(
    "SELECT p.id FROM passage_words w CROSS JOIN passages p ON p.id = w.rowid"
    " CROSS JOIN documents d ON d.id = p.document_id"
    " WHERE passage_words MATCH :match AND d.domain_id = :domain ORDER BY bm25(passage_words) LIMIT :limit"
)
# Postgres's own ranking does not know which words are rare.
_BY_RARITY = text(
    "SELECT id FROM (SELECT p.id, 1 / ln(1 + count(*) OVER (PARTITION BY word)) AS weight"
    " FROM unnest(CAST(:words AS text[])) word"
    " JOIN passages p ON to_tsvector('memento_stems', p.text) @@ plainto_tsquery('memento_stems', word)"
    " JOIN documents d ON d.id = p.document_id WHERE d.domain_id = :domain) hits"
    " GROUP BY id ORDER BY sum(weight) DESC, id LIMIT :limit"
)


def passages(session: Session, domain_id: int, words: Sequence[str], limit: int) -> list[int]:
    """Those with any of the words, best first."""
    if not words:
        return []
    given = {"words": list(words), "match": " OR ".join(map(_quoted, words)), "domain": domain_id, "limit": limit}
    return list(session.scalars(_BY_RARITY if _on_postgres(session) else _BY_BM25, given))


def in_entry(session: Session, phrases: Sequence[str]) -> ColumnElement[bool]:
    """Every phrase, whole, in the entry or the names of its sources."""
    if _on_postgres(session):
        held = literal_column("to_tsvector('memento_words', regexp_replace(folded, '[[:punct:]]', ' ', 'g'))", Integer)
        spaced = (func.regexp_replace(phrase, "[[:punct:]]", " ", "g") for phrase in phrases)
        return and_(*(held.bool_op("@@")(func.phraseto_tsquery(text("'memento_words'"), phrase)) for phrase in spaced))
    matches = text("SELECT rowid FROM entry_words WHERE entry_words MATCH :phrases")
    return EntryRow.number.in_(matches.bindparams(phrases=" ".join(map(_quoted, phrases))).columns(rowid=Integer))


def forget_erased(session: Session) -> None:
    """FTS5 keeps deleted words until its segments are merged."""
    if not _on_postgres(session):
        session.execute(text("INSERT INTO entry_words (entry_words) VALUES ('optimize')"))


def _quoted(phrase: str) -> str:
    return '"' + phrase.replace('"', '""') + '"'


def _on_postgres(session: Session) -> bool:
    return session.get_bind().dialect.name == "postgresql"
