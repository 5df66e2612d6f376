"""The Chroma folder. Only the process that owns the home may open it: two writers lose data silently."""

import shutil
import sqlite3
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

import chromadb
import numpy as np
from chromadb.api.models.Collection import Collection
from chromadb.config import Settings
from numpy.typing import NDArray


class Chroma:
    def __init__(self, folder: Path) -> None:
        self._client = chromadb.PersistentClient(folder, Settings(anonymized_telemetry=False))
        self._collections: dict[str, Collection] = {
            found.name: self._client.get_collection(found.name, embedding_function=None)
            for found in self._client.list_collections()
        }

    def counts(self) -> dict[str, int]:
        return {name: count for name, collection in self._collections.items() if (count := collection.count())}

    def put(self, name: str, ids: Sequence[str], texts: Sequence[str], vectors: NDArray[np.float32]) -> None:
        if name not in self._collections:
            self._collections[name] = self._client.get_or_create_collection(
                name, embedding_function=None, configuration={"hnsw": {"space": "cosine", "ef_search": 200}}
            )
        self._collections[name].upsert(ids=list(ids), documents=list(texts), embeddings=vectors)

    def remove(self, name: str, ids: Sequence[str]) -> None:
        if ids and name in self._collections:
            self._collections[name].delete(ids=list(ids))

    def nearest(self, name: str, vector: Sequence[float], count: int) -> list[tuple[str, float]]:
        """Ids with their cosine similarity, best first."""
        if name not in self._collections:
            return []
        found = self._collections[name].query(
            query_embeddings=np.asarray([vector], dtype=np.float32), n_results=count, include=["distances"]
        )
        distances = found["distances"] or [[]]
        return [(item, 1 - distance) for item, distance in zip(found["ids"][0], distances[0], strict=True)]

    def close(self) -> None:
        self._client.close()  # type: ignore[attr-defined]


def wipe(folder: Path) -> None:
    # Chroma caches one system per path, even one that failed to start.
    chromadb.api.client.SharedSystemClient.clear_system_cache()
    shutil.rmtree(folder, ignore_errors=True)


def scrub(folder: Path, item: str) -> None:
    """Chroma keeps a deleted text in its log, its word index and its free pages. Call this with Chroma closed."""
    with closing(sqlite3.connect(folder / "chroma.sqlite3", isolation_level=None)) as file:
        file.execute("UPDATE embeddings_queue SET metadata = NULL WHERE id = ?", [item])
        file.execute("INSERT INTO embedding_fulltext_search (embedding_fulltext_search) VALUES ('optimize')")
        file.execute("VACUUM")
