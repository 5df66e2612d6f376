"""Postgres, a Chroma server and workers, as processes on loopback."""

import os
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, Self

import psycopg

BIN = Path(sys.executable).parent


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as server:
        return int(server.getsockname()[1])


def listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class Service:
    """A child process that writes to a log."""

    def __init__(self, command: Sequence[str | Path], log: Path, **options: Any) -> None:
        self.command, self.log, self._options = command, log, options

    def start(self, ready: Callable[[], object] = lambda: True) -> None:
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(
                self.command, stdout=log, stderr=log, start_new_session=True, **self._options
            )
        self.wait_until(ready)

    def wait_until(self, ready: Callable[[], object]) -> None:
        deadline = time.monotonic() + 120
        while not ready():
            if self.process.poll() is not None or time.monotonic() > deadline:
                self.stop()
                raise SystemExit(
                    f"{Path(self.command[0]).name} did not start. {self.log} ends:\n{self.log.read_text()[-1500:]}"
                )
            time.sleep(0.05)

    def stop(self, how: int = signal.SIGTERM) -> None:
        self.process.send_signal(how)
        try:
            self.process.wait(30)
        except subprocess.TimeoutExpired:
            self.process.kill()

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()


class Postgres(Service):
    def __init__(self, folder: Path, *, durable: bool = True) -> None:
        """Run by root, it runs as nobody, who must be able to reach the folder."""
        self.port, data, password = free_port(), folder / "data", folder / "password"
        user: dict[str, Any] = {"user": "nobody", "extra_groups": []} if os.geteuid() == 0 else {}
        programs = _postgres_programs()
        if not data.exists():
            folder.mkdir(0o700, parents=True, exist_ok=True)
            password.write_text(secrets.token_hex(16))
            for path in (folder, password) if user else ():
                shutil.chown(path, "nobody")
            create: list[str | Path] = [
                programs / "initdb",
                "-D",
                data,
                "-U",
                "memento",
                "-A",
                "scram-sha-256",
                f"--pwfile={password}",
            ]
            create += ["-E", "UTF8", "--locale", "en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8"]
            made = subprocess.run(
                [*create, *["--no-sync"] * (not durable)], capture_output=True, text=True, cwd="/", **user
            )
            if made.returncode:
                raise SystemExit(f"Postgres could not make its folder: {made.stderr}")
        self._password = password.read_text()
        settings = {
            "listen_addresses": "127.0.0.1",
            "port": self.port,
            "unix_socket_directories": "",
            "max_connections": 200,
        }
        flags = [f"--{name}={value}" for name, value in (settings | {"fsync": "on" if durable else "off"}).items()]
        super().__init__([programs / "postgres", "-D", data, *flags], folder / "log", cwd="/", **user)

    def url(self, database: str = "postgres") -> str:
        return f"postgresql://memento:{self._password}@127.0.0.1:{self.port}/{database}"

    def start(self, ready: Callable[[], object] = lambda: True) -> None:
        super().start(self._answers)

    def stop(self, how: int = signal.SIGINT) -> None:
        """SIGTERM would wait for every client to leave."""
        super().stop(how)

    def execute(self, statement: str) -> None:
        with psycopg.connect(self.url(), autocommit=True) as connection:
            connection.execute(statement.encode())

    def _answers(self) -> bool:
        try:
            self.execute("SELECT 1")
        except psycopg.OperationalError:
            return False
        return True


class ChromaServer(Service):
    def __init__(self, folder: Path) -> None:
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        folder.mkdir(0o700, parents=True, exist_ok=True)
        command: list[str | Path] = [
            BIN / "chroma",
            "run",
            "--path",
            folder / "data",
            "--host",
            "127.0.0.1",
            "--port",
            str(self.port),
        ]
        super().__init__(command, folder / "log", env=os.environ | {"ANONYMIZED_TELEMETRY": "False"})

    def start(self, ready: Callable[[], object] = lambda: True) -> None:
        super().start(lambda: listening(self.port))


class Worker(Service):
    def __init__(self, log: Path, variables: Mapping[str, str] | None = None) -> None:
        log.unlink(missing_ok=True)
        super().__init__([BIN / "memento", "worker"], log, env={**os.environ, **(variables or {})})

    def is_ready(self) -> bool:
        return f"-{self.process.pid}-" in self.log.read_text()


def _postgres_programs() -> Path:
    """conda-forge puts them on PATH, and Debian in a folder for each version."""
    debian = sorted(Path("/usr/lib/postgresql").glob("[0-9]*/bin/initdb"), key=lambda path: float(path.parts[-3]))
    if not (found := shutil.which("initdb") or (debian[-1] if debian else None)):
        raise SystemExit(
            "Postgres is not installed. Run `apt-get install postgresql`, or `conda install -c conda-forge postgresql`."
        )
    return Path(found).resolve().parent
