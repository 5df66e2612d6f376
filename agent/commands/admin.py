"""`memento backup`, `restore` and `tokens`."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from agent.commands.common import AsJson, opened, say, show
from agent.text.clean import count

if TYPE_CHECKING:
    from agent.facades.backups import Contents

tokens = typer.Typer(help="Make and revoke tokens for the HTTP API.")


def backup(file: Path, as_json: AsJson = False) -> None:
    """Write the whole desk to one zip file, without keys. Runs may go on meanwhile."""
    with opened() as desk:
        held = desk.backups.write(file)
    show(as_json, {"file": str(file)} | asdict(held), f"Wrote {file}: {_told(held)}.")


def restore(
    file: Path,
    force: Annotated[bool, typer.Option("--force", help="Overwrite a desk that is not empty.")] = False,
    as_json: AsJson = False,
) -> None:
    """Load a backup, into SQLite or Postgres."""
    with opened() as desk:
        held = desk.backups.restore(file, force=force)
    for remark in filter(None, [held.replaced and f"What was here is kept in {held.replaced}.", held.note]):
        say(remark)
    show(as_json, {"file": str(file)} | asdict(held), f"Restored {_told(held)}. Keys and tokens are not in a backup.")


def _told(held: "Contents") -> str:
    return (
        f"{count(held.runs, 'run')}, {count(held.entries, 'entry', 'entries')} and {count(held.documents, 'document')}"
    )


@tokens.command()
def create(
    name: Annotated[str, typer.Argument(help="Who acts with it, as history will name them.")],
    role: Annotated[str, typer.Option(help="viewer, analyst, reviewer or admin.")] = "viewer",
    as_json: AsJson = False,
) -> None:
    """Make a token. It is shown only now."""
    with opened() as desk:
        token, secret = desk.tokens.create(name, role)
    say(f"Token {token.id}: {token.name}, {token.role}. It is shown only now.")
    show(as_json, token.model_dump(mode="json") | {"token": secret}, secret)


@tokens.command("list")
def list_tokens(as_json: AsJson = False) -> None:
    """List tokens, revoked ones too."""
    with opened() as desk:
        found = desk.tokens.all()
    lines = [f"{t.id}  {t.created:%Y-%m-%d}  {'revoked' if t.revoked else t.role:8}  {t.name}" for t in found]
    show(as_json, [token.model_dump(mode="json") for token in found], "\n".join(lines) or "No tokens.")


@tokens.command()
def revoke(token_id: Annotated[str, typer.Argument(metavar="ID")], as_json: AsJson = False) -> None:
    """End a token's use, from its next request."""
    with opened() as desk:
        token = desk.tokens.revoke(token_id)
    show(as_json, token.model_dump(mode="json"), f"Revoked {token.id}.")
