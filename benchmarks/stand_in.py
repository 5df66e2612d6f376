"""A desk on loopback servers, with a stand-in model that fills a standard budget. For speed and size, never quality."""

import os
import re
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from agent.desk import Desk
from benchmarks.corpus_server import CorpusServer, rows
from tests.servers import Call, ModelServer, sub_question, turn


def questions(data: Path) -> list[str]:
    return [row["question"] for row in rows(data / "multihop" / "train.jsonl")]


def thorough(call: Call) -> dict:
    """Opens a sub-question on every lead that it is offered, and answers each from its first search."""
    first = next(iter(call.sentences.values()), "")
    if call.name == "solve":
        return turn(answer=first, evidence=[1])
    leads = re.search(r"not yet looked up: <findings>(.*)</findings>", call.prompt)
    asked = [sub_question(f"What is known of {lead}?") for lead in (leads[1].split("; ") if leads else [])]
    claims = [{"text": text, "evidence": [number]} for number, text in list(call.sentences.items())[:4]]
    return {"questions": asked, "rules": [], "claims": claims, "answer": first, "evidence": [1]}


@contextmanager
def desk_on(corpus: Path, seconds: float = 0) -> Iterator[tuple[Desk, ModelServer]]:
    def slowly(call: Call) -> dict:
        time.sleep(seconds)
        return thorough(call)

    with tempfile.TemporaryDirectory() as home, ModelServer() as model, CorpusServer(corpus) as search:
        os.environ.update(OPENAI_BASE_URL=model.url, MEMENTO_TAVILY_URL=search.url, MEMENTO_PAGE_READER="tavily")
        model.on("*", slowly)
        with Desk(home) as desk:
            yield desk, model
