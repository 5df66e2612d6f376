"""Three workers on real Postgres and a Chroma server, with a stand-in model that takes 1 s.

python -m benchmarks.team DATA soak          200 runs, while workers are killed and Postgres is restarted
python -m benchmarks.team DATA throughput    model calls a second with one worker, and with three
"""

import os
import random
import signal
import sys
import tempfile
import threading
import time
from collections import Counter
from contextlib import ExitStack, suppress
from pathlib import Path

from agent.desk import Desk, DeskError
from agent.facades.runs import Runs
from benchmarks.stand_in import questions, served_apart
from deploy.services import Worker
from tests.stores import team_servers
from tests.support import in_chroma

RUNS, KILLS, SOAK_SLOTS = 200, 20, 8
SLOTS, WINDOW = 3, 30


def begin(desk: Desk, asked: list[str], count: int) -> list[str]:
    runs = Runs(desk._home)  # this process must not become a worker
    return [runs.start(asked[at % len(asked)], depth="quick").id for at in range(count)]


def hire(stack: ExitStack, folder: Path, names: str) -> list[Worker]:
    crew = [stack.enter_context(Worker(folder / f"{name}.log", {"MEMENTO_HOME": str(folder / name)})) for name in names]
    for worker in crew:
        worker.wait_until(worker.is_ready)
    return crew


def throughput(desk: Desk, stack: ExitStack, folder: Path, asked: list[str], _) -> None:
    def calls() -> int:
        return sum(run.usage.model_calls for run in desk.runs.summaries())

    rates = []
    for names, runs in (("a", 40), ("bc", 50)):
        hire(stack, folder, names)
        begin(desk, asked, runs)
        time.sleep(15)  # the first steps load the embedder and the clients
        before = calls()
        time.sleep(WINDOW)
        rates.append((calls() - before) / WINDOW)
        assert sum(run.status == "running" for run in desk.runs.summaries()) > 3 * SLOTS, "The work ran out."
    print(f"{rates[0]:.2f} calls a second on one worker, {rates[1]:.2f} on three: {rates[1] / rates[0]:.2f} times")


def soak(desk: Desk, stack: ExitStack, folder: Path, asked: list[str], postgres) -> None:
    crew, ended, rng = hire(stack, folder, "abc"), threading.Event(), random.Random(0)

    def review(name: str) -> None:
        """Two of these race for every proposal."""
        reviewer = desk.acting_as(name, "reviewer")
        while not ended.wait(1):
            with suppress(DeskError):
                for entry in reviewer.review.pending():
                    reviewer.memory.approve([entry.id])

    def running() -> int:
        return desk.archive.find(status="running", limit=0)[1]

    started, run_ids = time.monotonic(), []
    reviewers = [threading.Thread(target=review, args=(name,), daemon=True) for name in ("first", "second")]
    for reviewer in reviewers:
        reviewer.start()
    for kill in range(KILLS):
        run_ids += begin(desk, rng.sample(asked, len(asked)), RUNS // KILLS)
        time.sleep(rng.uniform(3, 7))
        victim = crew[kill % len(crew)]
        victim.wait_until(victim.is_ready)
        assert running(), "The work ran out before the kills did."
        victim.stop(signal.SIGKILL)
        victim.start()
        if kill == KILLS // 2:
            postgres.stop(signal.SIGQUIT)  # with no clean shutdown, so it recovers from its log
            time.sleep(3)
            postgres.start()
    while running() or desk.review.count():
        time.sleep(1)
    ended.set()
    for reviewer in reviewers:
        reviewer.join()

    runs, entries = list(map(desk.runs.get, run_ids)), desk.memory.entries()
    approvals = [sum(v.action in ("approved", "applied") for v in desk.memory.history(entry.id)) for entry in entries]
    approved = {entry.id: entry.text for entry in entries if entry.status == "approved"}
    lost = sum(worker.log.read_text().count("was lost with its worker") for worker in crew)
    print(f"{dict(Counter(run.status for run in runs))} in {time.monotonic() - started:.0f} s; {lost} steps were moved")
    print(f"{len(entries)} entries, approved {dict(Counter(approvals))} times; {len(approved)} in force")
    assert all(run.status == "done" and len(run.reports) == 1 for run in runs), {run.error for run in runs}
    assert set(approvals) == {1}
    assert len(set(approved.values())) == len(approved)
    assert in_chroma(folder) == approved
    print("No run lost, nothing approved twice, and Chroma equals SQL.")


data, job = Path(sys.argv[1]), {"soak": soak, "throughput": throughput}[sys.argv[2]]
with ExitStack() as stack:
    folder, servers = (
        Path(stack.enter_context(tempfile.TemporaryDirectory())),
        stack.enter_context(team_servers(durable=True)),
    )
    stack.enter_context(served_apart(data / "multihop" / "corpus.jsonl", seconds=1))
    os.environ.update(servers.fresh(), MEMENTO_WORKERS=str(SOAK_SLOTS if job is soak else SLOTS))
    job(stack.enter_context(Desk(folder / "home")), stack, folder, questions(data), servers.postgres)
