"""One step's access to sources. What it reads is stored, and shared with the run's other nodes."""

import json
from collections.abc import Callable
from itertools import zip_longest

from agent.errors import SourceError
from agent.home import Home
from agent.sources import library, tavily
from agent.sources.hits import Hit
from storage import sources
from storage.records import Run, Source, Ticket
from storage.tables import LookupRow, RunRow

RESULTS = 6


class Reader:
    def __init__(self, home: Home, run: Run, ticket: Ticket) -> None:
        self._home, self._run, self._ticket = home, run, ticket
        self.searches = 0

    @property
    def may_search(self) -> bool:
        return self.searches < self._ticket.searches

    def search(self, query: str) -> list[Hit]:
        """One search, over every kind of source that the run uses."""
        home, run, before = self._home, self._run, self.searches
        local: list[Hit] = []
        web: list[Hit] = []
        if run.scope.web and home.settings.web_provider:
            found = self._shared(f"search {query.casefold()}", lambda: tavily.search(home.settings, query, RESULTS))
            web = [Hit(source) for source in found]
        if run.scope.library:
            local = library.search(home, run.domain_id, query, RESULTS)
            self._keep([hit.source for hit in local])
            self.searches = before + 1
        return [hit for pair in zip_longest(local, web) for hit in pair if hit and hit.source.url not in run.banned]

    def page(self, source_id: str) -> Hit:
        """The whole text behind a search result."""
        with self._home.db.read() as session:
            source = sources.load(session, [source_id])[source_id]
        if source.whole:
            return Hit(source)
        if not self.may_search:
            raise SourceError("The search budget is spent.")
        return Hit(self._shared(f"page {source.url}", lambda: [tavily.extract(self._home.settings, source)])[0])

    def _shared(self, request: str, fetch: Callable[[], list[Source]]) -> list[Source]:
        key = sources.identify(request)
        with self._home.db.read() as session:
            row = session.get(LookupRow, (self._run.id, key))
            if row and (row.paid_by == self._ticket.id or not self._run.node(self._ticket.node).afresh):
                # After a crash, a step finds its own lookup, whose cost it never got to report.
                self.searches += row.paid_by == self._ticket.id
                ids = json.loads(row.body)
                stored = sources.load(session, ids)
                return [stored[source_id] for source_id in ids]
        self.searches += 1
        found = fetch()
        ids = json.dumps([source.id for source in found])
        self._keep(found, LookupRow(run_id=self._run.id, key=key, paid_by=self._ticket.id, body=ids))
        return found

    def _keep(self, found: list[Source], lookup: LookupRow | None = None) -> None:
        with self._home.db.write() as session:
            if session.query(RunRow.id).filter_by(id=self._run.id).first():
                for source in found:
                    sources.keep(session, source, self._run.id)
                if lookup:
                    session.merge(lookup)
