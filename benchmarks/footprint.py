"""The process's memory over 100 runs.

python -m benchmarks.footprint DATA
"""

import gc
import sys
from pathlib import Path

import psutil

from benchmarks.stand_in import desk_on, questions

data = Path(sys.argv[1])
asked = questions(data)
with desk_on(data / "multihop" / "corpus.jsonl") as (desk, model):
    for number in range(1, 101):
        run = desk.runs.wait(desk.runs.start(asked[number % len(asked)], depth="quick").id)
        assert run.status == "done", run.error
        model.forget()
        if number % 20 == 0:
            gc.collect()
            print(f"after {number} runs: {psutil.Process().memory_info().rss // 2**20} MB")
