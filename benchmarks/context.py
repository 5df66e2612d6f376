"""A solver's input tokens with the summary chain, against the same steps with their whole history.

python -m benchmarks.context DATA

A stand-in model searches until its steps run out. The whole history is what a chat loop would send: the system prompt
once, and every earlier observation and reply, without the summaries.
"""

import sys
from pathlib import Path

from benchmarks.stand_in import desk_on, questions
from tests.servers import Call, sub_question, turn
from tests.support import against_full_history

NODES = 5


def searching(call: Call) -> dict:
    said = list(call.sentences.values())
    query = " ".join(said[len(call.prompt) % len(said)].split()[:8])
    return turn("SEARCH_WEB", query, summary=" ".join(said[0].split()[:25]), evidence=[1])


data = Path(sys.argv[1])
with desk_on(data / "multihop" / "corpus.jsonl") as (desk, model):
    model.on("solve", searching)
    for steps in (6, 8):
        chained = whole = nodes = 0
        for question in questions(data)[:NODES]:
            model.forget()
            model.on("plan", {"questions": [sub_question(question)]})
            desk.runs.wait(desk.runs.start("A survey", caps={"steps": steps, "waves": 1}).id)
            if len(calls := model.calls("solve")) < steps:
                continue  # it repeated a query
            own, full = against_full_history(calls, list(map(searching, calls)))
            nodes, chained, whole = nodes + 1, chained + own, whole + full
        print(f"{nodes} nodes of {steps} steps: {chained:,} tokens against {whole:,}, {1 - chained / whole:.0%} fewer")
