"""The commands that keep running."""

import os
import socket
import subprocess
import sys
from pathlib import Path
from typing import Annotated

import typer

from agent.commands.common import opened
from agent.errors import DeskError


def serve(
    port: Annotated[int | None, typer.Option(min=1, max=65535, help="Default: the first free one from 8501.")] = None,
) -> None:
    """Serve the dashboard on this machine."""
    with opened() as desk:
        _ = desk.setup.settings  # a bad folder or setting fails here, in one line
    chosen = next((number for number in ([port] if port else range(8501, 8600)) if _free(number)), None)
    if chosen is None:
        raise DeskError(f"Port {port or 8501} is in use. Choose another with `memento serve --port N`.")
    installed = Path(__file__).parents[2]
    folder = installed if (installed / "pyproject.toml").exists() else installed / "memento_dashboard"
    command = [sys.executable, "-P", "-m", "streamlit", "run", str(folder / "app.py"), "--server.port", str(chosen)]
    if os.name == "nt":
        raise typer.Exit(subprocess.call(command))
    os.execv(sys.executable, command)


def _free(port: int) -> bool:
    try:
        socket.create_server(("127.0.0.1", port)).close()
    except OSError:
        return False
    return True


def mcp() -> None:
    """Serve other agents by MCP, on standard input and output. They can research and propose, not approve."""
    from agent import mcp_server

    with opened() as desk:
        desk.start_workers()
        mcp_server.build(desk).run()
