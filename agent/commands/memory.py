"""`memento memory`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from agent.commands.common import AsJson, Domain, opened, show
from agent.text.clean import one_line

if TYPE_CHECKING:
    from agent.desk import Desk
    from storage.entries import Entry

app = typer.Typer(help="Read and review what the agent may remember.")
EntryId = Annotated[str, typer.Argument(metavar="ID")]
EntryIds = Annotated[list[str], typer.Argument(metavar="ID...")]
Reason = Annotated[str, typer.Option(help="Why. Later proposals heed the reason for a rejection.")]


@app.command("list")
def list_entries(
    status: Annotated[str | None, typer.Option(help="pending, approved, rejected or retired.")] = None,
    domain: Domain = None,
    as_json: AsJson = False,
) -> None:
    """List entries, of every status and domain unless told."""
    with opened() as desk:
        _print(desk, desk.memory.entries(status=status, domain=domain), as_json)


@app.command()
def search(text: str, domain: Domain = None, as_json: AsJson = False) -> None:
    """Show what would be recalled for a question, best first."""
    with opened() as desk:
        _print(desk, [found.entry for found in desk.memory.search(text, domain)], as_json)


@app.command()
def history(entry_id: EntryId, as_json: AsJson = False) -> None:
    """Show every version of an entry."""
    from agent.views import contract

    with opened() as desk:
        versions, domains = desk.memory.history(entry_id), desk.domains.names()
    lines = [
        f"{v.entry.version}  {v.at:%Y-%m-%d %H:%M}  {v.actor} {v.action}: {one_line(v.entry.text)}" for v in versions
    ]
    show(as_json, [contract.version(version, domains) for version in versions], "\n".join(lines))


@app.command()
def add(
    text: str,
    kind: Annotated[str, typer.Option(help="fact, craft, decomposition, web_action, insight or case.")] = "fact",
    domain: Domain = None,
    dated: Annotated[str | None, typer.Option("--date", help="When the fact became known.")] = None,
    expires: Annotated[str | None, typer.Option(help="The last day on which it is recalled.")] = None,
    as_json: AsJson = False,
) -> None:
    """Add a pending entry."""
    from agent.text.dates import typed_date

    since, until = (typed_date(day) if day else None for day in (dated, expires))
    with opened() as desk:
        _print(desk, desk.memory.add(text, kind, domain, dated=since, expires=until), as_json)


@app.command()
def approve(
    entry_ids: EntryIds,
    text: Annotated[str | None, typer.Option(help="Approve this wording instead.")] = None,
    as_json: AsJson = False,
) -> None:
    """Approve entries, which saves them to Chroma."""
    with opened() as desk:
        _print(desk, desk.memory.approve(entry_ids, text=text), as_json)


@app.command()
def reject(entry_ids: EntryIds, reason: Reason = "", as_json: AsJson = False) -> None:
    """Reject pending entries. They are not proposed again."""
    with opened() as desk:
        _print(desk, desk.memory.reject(entry_ids, reason), as_json)


@app.command()
def retire(entry_id: EntryId, reason: Reason = "", as_json: AsJson = False) -> None:
    """Take an approved entry out of use."""
    with opened() as desk:
        _print(desk, desk.memory.retire(entry_id, reason), as_json)


@app.command()
def undo(entry_id: EntryId, as_json: AsJson = False) -> None:
    """Take back the latest decision on an entry."""
    with opened() as desk:
        _print(desk, desk.memory.undo([entry_id])[0], as_json)


def _print(desk: "Desk", found: "Entry | Sequence[Entry]", as_json: bool) -> None:
    from agent.views import contract

    domains = desk.domains.names()
    entries = found if isinstance(found, Sequence) else [found]
    data = [contract.entry(entry, domains) for entry in entries]
    lines = [f"{e.id}  {e.status:8}  {e.kind:13}  {domains[e.domain_id]}  {one_line(e.text)}" for e in entries]
    show(as_json, data if isinstance(found, Sequence) else data[0], "\n".join(lines) or "No entries.")
