"""Real Postgres and a real Chroma server, with a new database on each for whoever asks."""

import secrets
import tempfile
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx

from deploy.services import ChromaServer, Postgres


@dataclass
class TeamServers:
    postgres: Postgres
    chroma: ChromaServer

    def fresh(self):
        name = f"desk_{secrets.token_hex(4)}"
        self.postgres.execute(f"CREATE DATABASE {name}")
        databases = f"{self.chroma.url}/api/v2/tenants/default_tenant/databases"
        httpx.post(databases, json={"name": name}, trust_env=False).raise_for_status()
        return {
            "MEMENTO_DATABASE_URL": self.postgres.url(name),
            "MEMENTO_CHROMA_URL": f"{self.chroma.url}?database={name}",
        }


@contextmanager
def team_servers(*, durable=False):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o711)  # Postgres may run as another user
        with (
            Postgres(Path(folder, "postgres"), durable=durable) as postgres,
            ChromaServer(Path(folder, "chroma")) as chroma,
        ):
            yield TeamServers(postgres, chroma)
