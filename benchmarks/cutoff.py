"""Whether text from after a case's cutoff reaches any prompt, with a search server that ignores date filters.

python -m benchmarks.cutoff DATA [CASES]

The model is a stand-in that searches, reads and cites all that it can. Memory is on: it starts with every test case's
own outcome as an approved fact, and each run's proposals are approved before the next. The library holds the test
cases' summaries too. Ten runs with no cutoff show that the check would see a leak.
"""

import os
import re
import sys
import tempfile
from collections import defaultdict
from datetime import date
from pathlib import Path

from agent.desk import Desk
from agent.text.words import words
from benchmarks.corpus_server import CorpusServer, rows
from tests.servers import Call, ModelServer, sub_question, turn

RUN = 8  # words in a row that count as text from a source


def shingles(text: str) -> set[int]:
    said = words(text)
    return {hash(tuple(said[at : at + RUN])) for at in range(len(said) - RUN + 1)}


def greedy(call: Call) -> dict:
    first = next(iter(call.sentences.values()), "")
    if call.name == "plan":
        name = call.about.split(".  ")[0].split(" Facts: ")[0]
        asked = [f"What was the outcome of {name}?", f"Which precedents bear on this: {call.about[-250:]} (end)"]
        return {"questions": list(map(sub_question, asked))}
    if call.name == "solve":
        steps = [("SCRAPE_RESULTS", "1"), ("SEARCH_MEMORY", call.about), ("GENERATE_ANSWER", "")]
        done = sum(f". {action} " in call.prompt for action in ("SEARCH_WEB", "SCRAPE_RESULTS"))
        return turn(*steps[min(done, 2)], answer=first, evidence=[1], summary=first)
    claims = [{"text": text, "evidence": [number]} for number, text in list(call.sentences.items())[:4]]
    return {"questions": [], "rules": [], "claims": claims, "answer": first, "evidence": [1]}


folder = Path(sys.argv[1]) / "legal"
cases = rows(folder / "test.jsonl")[: int(sys.argv[2]) if sys.argv[2:] else None]
with tempfile.TemporaryDirectory() as home, ModelServer() as model, CorpusServer(folder / "corpus.jsonl") as search:
    os.environ.update(OPENAI_BASE_URL=model.url, MEMENTO_TAVILY_URL=search.url, MEMENTO_PAGE_READER="tavily")
    model.on("*", greedy)
    first_said: dict[int, str] = defaultdict(lambda: "9999")
    for document in search.documents:
        for shingle in shingles(document["text"]) | shingles(document["title"]):
            first_said[shingle] = min(first_said[shingle], document["published"])
    own = [document for document in search.documents if document["id"] in {case["id"] for case in cases}]

    def leaks(case: dict, desk: Desk, as_of: str | None) -> tuple[bool, int]:
        model.forget()
        question = f"{case['case']} Facts: {case['facts']}"
        run = desk.runs.wait(desk.runs.start(question, depth="quick", as_of=as_of).id)
        assert run.status == "done", run.error
        desk.memory.approve([entry.id for entry in desk.memory.entries(run_id=run.id, status="pending")])
        # Line by line and without a line's number: the end of one text and the start of another can form a phrase.
        lines = [re.sub(r"^\[\d+\]", "", line) for call in model.calls() for line in call.prompt.splitlines()]
        seen = set().union(*map(shingles, lines))
        later = [item for item in seen - shingles(question) if first_said.get(item, "") > case["as_of"]]
        for line in {line for line in lines if as_of and later and not shingles(line).isdisjoint(later)}:
            print(f"{case['id']}: {line}")
        return bool(later), len(run.excluded)

    with Desk(home) as desk:
        desk.library.upload([(f"{d['id']}.md", f"Date: {d['published']}\n\n{d['text']}".encode()) for d in own])
        facts = [
            desk.memory.add(f"{d['title']}: {d['text'][-300:]}", dated=date.fromisoformat(d["published"])) for d in own
        ]
        desk.memory.approve([fact.id for fact in facts])
        results = [leaks(case, desk, case["as_of"]) for case in cases]
        control = [leaks(case, desk, None)[0] for case in cases[:10]]
        entries = len(desk.memory.entries(status="approved"))
print(f"{sum(leak for leak, _ in results)} of {len(cases)} cases leaked; {sum(n for _, n in results)} exclusions")
print(f"with no cutoff, {sum(control)} of {len(control)} leaked; {entries} entries in memory at the end")
