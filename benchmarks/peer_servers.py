"""One loopback address for a peer: a SearXNG-style search, the corpus's pages, embeddings and a metered model."""

import html
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import parse_qs, urlsplit

import httpx

from agent.models.builtin import Endpoint
from agent.models.embeddings import Embedder
from agent.sources.reader import RESULTS
from benchmarks.corpus_server import CorpusServer
from storage.records import Usage


class PeerServers(ThreadingHTTPServer):
    def __init__(self, corpus: CorpusServer, model: Endpoint, embedder: Embedder) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.corpus, self.model, self.embedder = corpus, model, embedder
        self.url, self.usage = f"http://127.0.0.1:{self.server_port}", Usage()
        self.pages = {f"{self.url}/page/{document['id']}": document for document in corpus.documents}
        threading.Thread(target=self.serve_forever, daemon=True).start()


class _Handler(BaseHTTPRequestHandler):
    server: PeerServers

    def do_GET(self) -> None:
        own = self.server
        if page := own.pages.get(own.url + self.path):
            title, text = html.escape(page["title"]), html.escape(page["text"])
            self._send("text/html", f"<html><head><title>{title}</title></head><body><p>{text}</p></body></html>")
            return
        own.usage.searches += 1
        found = own.corpus.find(parse_qs(urlsplit(self.path).query).get("q", [""])[0], RESULTS)
        results = [{"url": f"{own.url}/page/{d['id']}", "title": d["title"], "content": d["text"]} for d in found]
        self._send("application/json", json.dumps({"results": results}))

    def do_POST(self) -> None:
        own, body = self.server, json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.path.endswith("embeddings"):
            vectors = own.embedder.many([body["input"]] if isinstance(body["input"], str) else body["input"])
            data = [{"index": at, "embedding": vector.tolist()} for at, vector in enumerate(vectors)]
            self._send("application/json", json.dumps({"data": data}))
            return
        asked = {name: value for name, value in body.items() if not name.startswith("stream")}
        key = {"Authorization": f"Bearer {own.model.key}"}
        reply = httpx.post(f"{own.model.url}/chat/completions", json=asked, headers=key, timeout=None).json()
        used = reply["usage"]
        own.usage += Usage(model_calls=1, input_tokens=used["prompt_tokens"], output_tokens=used["completion_tokens"])
        if body.get("stream"):
            reply["choices"][0]["delta"] = reply["choices"][0].pop("message")
            self._send("text/event-stream", f"data: {json.dumps(reply)}\n\ndata: [DONE]\n\n")
        else:
            self._send("application/json", json.dumps(reply))

    def _send(self, kind: str, text: str) -> None:
        self.send_response(200)
        self.send_header("Content-Type", f"{kind}; charset=utf-8")
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, format: str, *args: Any) -> None:
        pass
