"""Recall over up to 55,000 real sentences, against a bare embedding and Chroma query, and against exact search.

python -m benchmarks.recall DATA HOME [SIZE]

The memory is kept in HOME, as filling it takes most of the time.
"""

import random
import re
import shutil
import sys
import tempfile
import time
from pathlib import Path
from statistics import fmean, median

import chromadb
import numpy as np
import trafilatura
from chromadb.config import Settings as ChromaSettings

from agent.desk import Desk
from agent.memory.recall import FACT_SIMILARITY
from agent.models.embeddings import Embedder
from agent.text.clean import one_line
from agent.text.sentences import sentences
from benchmarks.corpus_server import rows
from storage.memory import fingerprint

TOP = 5


def real_sentences(data: Path) -> list[str]:
    texts = [row["text"] for name in ("multihop", "legal") for row in rows(data / name / "corpus.jsonl")]
    asked = [row for name in ("train", "test") for row in rows(data / "legal" / f"{name}.jsonl")]
    asked += rows(data / "cases" / "memento-cases.jsonl")
    texts += [part for row in asked for text in row.values() for part in re.findall(r'[^"]{40,}', str(text))]
    texts += [trafilatura.html2txt(file.read_bytes()) for file in sorted((data / "pages").glob("*.html"))]
    found = (one_line(text[start:end]) for text in texts for start, end in sentences(text))
    return list({fingerprint(sentence): sentence for sentence in found if " " in sentence}.values())


def fill(desk: Desk, texts: list[str]) -> None:
    if not desk.memory.entries():
        desk.memory_files.load("rows.tsv", "\n".join(["text", *(text.replace('"', "") for text in texts)]).encode())
    if pending := desk.memory.entries(status="pending"):
        desk.memory.approve([entry.id for entry in pending])
    desk.memory.search("Waits for the index.")


def timed(call, *arguments):
    started = time.perf_counter()
    result = call(*arguments)
    return time.perf_counter() - started, result


data, home, size = Path(sys.argv[1]), Path(sys.argv[2]), int(sys.argv[3]) if sys.argv[3:] else 55_000
texts = real_sentences(data)
questions = [row["question"] for name in ("train", "test") for row in rows(data / "multihop" / f"{name}.jsonl")]
with Desk(home) as desk:
    fill(desk, random.Random(0).sample(texts, min(size, len(texts))))
with Desk(home) as desk, tempfile.TemporaryDirectory() as folder:
    copy = shutil.copytree(home / "chroma", Path(folder) / "chroma")  # a folder takes one client
    client, embedder = (
        chromadb.PersistentClient(copy, ChromaSettings(anonymized_telemetry=False)),
        Embedder(desk.setup.settings),
    )
    collection = client.get_collection(client.list_collections()[0].name, embedding_function=None)

    def bare(question: str):
        return collection.query(embedder.many([question]), n_results=TOP, include=["distances"])

    turns = [(timed(desk.memory.search, question), timed(bare, question)) for question in questions]
    parts = [collection.get(include=["embeddings"], limit=5000, offset=at) for at in range(0, collection.count(), 5000)]
ids, vectors = [item for part in parts for item in part["ids"]], np.vstack([part["embeddings"] for part in parts])
shares = []
for question, ((_, found), _) in zip(questions, turns, strict=True):
    similarity = vectors @ embedder.one(question)
    if exact := {ids[at] for at in np.argsort(-similarity)[:TOP] if similarity[at] >= FACT_SIMILARITY}:
        shares.append(len(exact & {item.entry.id for item in found}) / len(exact))
own, theirs = (median(turn[side][0] for turn in turns) * 1000 for side in (0, 1))
print(f"{len(ids):,} sentences: recall {own:.1f} ms, bare {theirs:.1f} ms, {own / theirs:.2f} times")
print(f"recall@{TOP} against exact search: {fmean(shares):.3f}")
