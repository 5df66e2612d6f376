"""`desk.reports`: runs as files."""

from agent.errors import DeskError
from agent.facades.base import Facade, needs
from agent.research import transfer
from agent.views import markdown
from storage.records import Run

FORMATS = ("md", "docx", "html", "json")


class Reports(Facade):
    def export(self, run: Run, form: str) -> bytes:
        if form == "json":
            domain = self._domains.names()[run.domain_id]
            with self._home.db.read() as session:
                return transfer.pack(session, run, domain).model_dump_json(indent=1).encode()
        if form not in FORMATS:
            raise DeskError(f'"{form[:20]}" is not a format. Use one of: {", ".join(FORMATS)}.')
        if run.report is None:
            raise DeskError(f"Run {run.id} has no report yet. Resume it, or export it as json.")
        if form == "md":
            return markdown.report(run, run.report).encode()
        from agent.views import standalone, word  # slow to load, and few commands need them

        return word.report(run, run.report) if form == "docx" else standalone.page(run, run.report).encode()

    @needs("analyst")
    def import_run(self, content: bytes) -> Run:
        file = transfer.read(content)
        domain = self._domains.get(file.domain, create=True)
        with self._home.db.write() as session:
            return transfer.store(session, file, domain.id)
