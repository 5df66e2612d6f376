"""Library documents and their passages."""

from collections.abc import Sequence
from datetime import date

from sqlalchemy import delete, insert, select
from sqlalchemy.orm import Session

from storage import sources
from storage.records import Source, now
from storage.tables import DocumentRow, OutboxRow, PassageRow


def collection(domain_id: int) -> str:
    return f"library-{domain_id}"


def find(session: Session, domain_id: int, name: str) -> DocumentRow | None:
    return session.scalar(select(DocumentRow).where(DocumentRow.domain_id == domain_id, DocumentRow.name == name))


def add(
    session: Session, domain_id: int, name: str, source: Source, spans: Sequence[tuple[int, int, str]], actor: str
) -> DocumentRow:
    sources.keep(session, [source], _holder(domain_id, name))
    document = DocumentRow(
        domain_id=domain_id,
        name=name,
        title=source.title,
        source_id=source.id,
        published=source.published,
        modified=source.modified,
        characters=len(source.text),
        added=now(),
        added_by=actor,
    )
    session.add(document)
    session.flush()
    passages = [{"document_id": document.id, "start": start, "end": end, "text": said} for start, end, said in spans]
    _reindex(session, domain_id, session.scalars(insert(PassageRow).returning(PassageRow.id), passages).all())
    return document


def remove(session: Session, document: DocumentRow) -> None:
    removed = session.scalars(delete(PassageRow).where(PassageRow.document_id == document.id).returning(PassageRow.id))
    _reindex(session, document.domain_id, removed.all())
    session.delete(document)
    session.flush()
    sources.release(session, _holder(document.domain_id, document.name))


def redate(session: Session, document: DocumentRow, day: date | None) -> None:
    """A source never changes, so the document gets a copy with the new date."""
    old = sources.load(session, [document.source_id])[document.source_id]
    new = sources.with_id(old.model_copy(update={"published": day, "modified": None}))
    holder = _holder(document.domain_id, document.name)
    sources.keep(session, [new], holder)
    document.source_id, document.published, document.modified = new.id, day, None
    session.flush()
    sources.release(session, holder, but=new.id)


def _holder(domain_id: int, name: str) -> str:
    return f"document:{domain_id}:{name}"


def _reindex(session: Session, domain_id: int, passage_ids: Sequence[int]) -> None:
    session.add_all(OutboxRow(collection=collection(domain_id), item=str(item)) for item in passage_ids)
