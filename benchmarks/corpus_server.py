"""A Tavily-style server over a corpus, by BM25. It ignores every filter that it is sent."""

import json
import os
import re
import sqlite3
import threading
from contextlib import AbstractContextManager
from pathlib import Path
from unittest.mock import patch

from tests.servers import Call, Reply, SearchServer

SITE = "https://corpus.example/"


def rows(file: Path) -> list[dict]:
    with file.open(encoding="utf-8") as lines:
        return list(map(json.loads, lines))


class CorpusServer(SearchServer):
    def __init__(self, corpus: Path, most: int = 20) -> None:
        super().__init__()
        self.documents, self._most = rows(corpus), most
        self.by_url = {SITE + document["id"]: document for document in self.documents}
        self._turn, self._db = threading.Lock(), sqlite3.connect(":memory:", check_same_thread=False)
        self._db.execute("CREATE VIRTUAL TABLE words USING fts5(title, text, tokenize='porter unicode61')")
        self._db.executemany("INSERT INTO words VALUES (:title, :text)", self.documents)

    def in_use(self) -> AbstractContextManager:
        """Makes it the web search of this process, and of those that it starts."""
        return patch.dict(os.environ, MEMENTO_TAVILY_URL=self.url, MEMENTO_PAGE_READER="tavily")

    def find(self, query: str, count: int) -> list[dict]:
        match = " OR ".join(f'"{word}"' for word in dict.fromkeys(re.findall(r"\w+", query.lower()))) or '""'
        with self._turn:
            found = self._db.execute("SELECT rowid FROM words(?) ORDER BY rank LIMIT ?", (match, count)).fetchall()
        return [self.documents[number - 1] for (number,) in found]

    def _default(self, call: Call) -> Reply:
        if call.name == "extract":
            urls = [call.body["urls"]] if isinstance(call.body["urls"], str) else call.body["urls"]
            return {"results": [{"url": url, "raw_content": self.by_url[url]["text"]} for url in urls]}
        found = self.find(call.body["query"], min(self._most, call.body.get("max_results") or 5))
        return {
            "results": [
                {"url": SITE + d["id"], "title": d["title"], "content": d["text"], "published_date": d.get("published")}
                for d in found
            ]
        }
