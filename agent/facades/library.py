"""`desk.library`: a domain's own documents."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from sqlalchemy import func, select

from agent.errors import DeskError, SourceError
from agent.facades.domains import Domains
from agent.home import Home
from agent.text.clean import clean
from storage import documents, sources
from storage.records import Source
from storage.tables import DocumentRow

Progress = Callable[[int, int, str], None]  # done, total, what is in hand


@dataclass(frozen=True)
class Document:
    name: str
    title: str
    published: date | None
    characters: int
    source_id: str


@dataclass(frozen=True)
class Added:
    name: str
    status: str  # added, replaced, unchanged or failed
    error: str = ""


class Library:
    def __init__(self, home: Home, actor: str) -> None:
        self._home, self._actor, self._domains = home, actor, Domains(home)

    def add(
        self, paths: Iterable[str | Path], domain: str | None = None, progress: Progress | None = None
    ) -> list[Added]:
        """Add files, and the readable files in folders. One that fails is named, and the rest go on."""
        from agent.sources import files

        return self._add([(name, _opener(path)) for name, path in files.gather(map(Path, paths))], domain, progress)

    def upload(
        self, uploads: Sequence[tuple[str, bytes]], domain: str | None = None, progress: Progress | None = None
    ) -> list[Added]:
        return self._add([(name, _given(content)) for name, content in uploads], domain, progress)

    def documents(self, domain: str | None = None) -> list[Document]:
        query = select(DocumentRow).where(DocumentRow.domain_id == self._domains.get(domain).id)
        with self._home.db.read() as session:
            rows = session.scalars(query.order_by(DocumentRow.name))
            return [Document(row.name, row.title, row.published, row.characters, row.source_id) for row in rows]

    def count(self, domain: str | None = None) -> int:
        query = select(func.count()).where(DocumentRow.domain_id == self._domains.get(domain).id)
        with self._home.db.read() as session:
            return session.scalar(query) or 0

    def source(self, source_id: str) -> Source | None:
        """The stored copy of anything that was read, from the library or the web."""
        with self._home.db.read() as session:
            return sources.load(session, [source_id]).get(source_id)

    def remove(self, name: str, domain: str | None = None) -> None:
        """Runs and entries that cite the document keep their copy of it."""
        domain_id = self._domains.get(domain).id
        with self._home.db.write() as session:
            document = documents.find(session, domain_id, name)
            if document is None:
                raise DeskError(f"The library has no document called {name}.")
            documents.remove(session, document)
        self._home.index.sync(documents.collection(domain_id))

    def _add(
        self, openers: Sequence[tuple[str, Callable[[], bytes]]], domain: str | None, progress: Progress | None
    ) -> list[Added]:
        from agent.sources import files, library

        domain_id, results = self._domains.get(domain, create=True).id, []
        for done, (name, opener) in enumerate(openers):
            name = clean(name)
            if progress:
                progress(done, len(openers), name)
            try:
                source = files.read(name, opener())
                results.append(Added(name, library.add(self._home, domain_id, name, source, self._actor)))
            except SourceError as error:
                results.append(Added(name, "failed", str(error)))
            if done % 25 == 24 or done == len(openers) - 1:
                self._home.index.sync(documents.collection(domain_id))
        return results


def _opener(path: Path) -> Callable[[], bytes]:
    from agent.sources import files

    return lambda: files.content_of(path)


def _given(content: bytes) -> Callable[[], bytes]:
    return lambda: content
