"""Postgres, Chroma, workers and the dashboard on this machine, until Ctrl+C: python -m deploy.team FOLDER WORKERS"""

import os
import shlex
import signal
import subprocess
import sys
from contextlib import ExitStack, suppress
from pathlib import Path

from deploy.services import BIN, ChromaServer, Postgres, Worker


def main(folder: Path, workers: int, *serving: str) -> int:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    folder.mkdir(parents=True, exist_ok=True)
    with suppress(KeyboardInterrupt), ExitStack() as running:
        postgres = running.enter_context(Postgres(folder / "postgres"))
        chroma = running.enter_context(ChromaServer(folder / "chroma"))
        variables = {
            "MEMENTO_HOME": str(folder / "home"),
            "MEMENTO_DATABASE_URL": postgres.url(),
            "MEMENTO_CHROMA_URL": chroma.url,
        }
        os.environ.update(variables)
        (folder / "env").touch(0o600)
        (folder / "env").write_text(
            "".join(f"export {name}={shlex.quote(value)}\n" for name, value in variables.items())
        )
        crew = [running.enter_context(Worker(folder / f"worker-{number}.log")) for number in range(1, workers + 1)]
        for worker in crew:
            worker.wait_until(worker.is_ready)
        print(f"Postgres, Chroma and {workers} workers are up, with their data and logs in {folder}.")
        print(f"For the command line in another shell: . {folder / 'env'}", flush=True)
        dashboard = running.enter_context(subprocess.Popen([BIN / "memento", "serve", *serving]))
        running.callback(dashboard.terminate)
        return dashboard.wait()
    return 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve(), int(sys.argv[2]), *sys.argv[3:]))
