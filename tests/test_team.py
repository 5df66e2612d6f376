"""Several workers on Postgres and a Chroma server."""

import re
import signal
import time
from itertools import pairwise

import pytest

from agent.desk import Desk, DeskError
from agent.facades.lab_plans import Conditions
from deploy.services import Worker
from tests.servers import Fault, until
from tests.support import MODEL_KEY, examples, remember
from tests.world import ANSWER, BUYER, CHIEF, FACTS, QUESTION, RELATED_ANSWER, RELATED_QUESTION, WAVE_1

pytestmark = pytest.mark.usefixtures("team")


@pytest.fixture
def other(environment, team, tmp_path, monkeypatch):
    """A worker as on another machine: it has a home of its own, and its calls name another model."""
    monkeypatch.setenv("MEMENTO_WORKERS", "2")
    worker = Worker(tmp_path / "worker.log", {"MEMENTO_HOME": str(tmp_path / "other"), "MEMENTO_MODEL": "other"})
    worker.start(worker.is_ready)
    yield worker
    worker.stop(signal.SIGKILL)
    assert MODEL_KEY not in worker.log.read_text()


def test_workers_share_a_run_and_a_rate_limit_and_a_frozen_one_loses_its_step(other, desk, model):
    frozen = model.hold("solve", about=CHIEF)
    late = desk.runs.start(QUESTION)
    frozen.wait()
    assert {call.body["model"] for call in model.calls()} == {"other"}
    other.process.send_signal(signal.SIGSTOP)
    frozen.remove()
    stopped = time.monotonic()
    desk.start_workers()
    late = desk.runs.wait(late.id)
    assert (late.nodes[0].answer, time.monotonic() - stopped < 30) == (ANSWER, True)

    model.on("solve", {"action": "GENERATE_ANSWER", "answer": "A late result.", "evidence": [1]}, about=CHIEF, times=1)
    frozen.release()
    other.process.send_signal(signal.SIGCONT)
    until(lambda: re.search(rf"run={late.id} node=n4 step=solve The result came after", other.log.read_text()))
    assert desk.runs.get(late.id) == late

    desk.setup.save(model_calls_per_minute=200)
    until(lambda: len(desk.setup.workers()) == 2)
    time.sleep(1)  # until the other has read the setting
    model.forget()
    wave = model.hold("solve")
    model.on("plan", Fault(429, headers={"Retry-After": "1"}), times=1)
    run = desk.runs.start(QUESTION)
    wave.wait(len(WAVE_1))
    wave.release()
    assert desk.runs.wait(run.id).nodes[0].answer == ANSWER
    assert {call.body["model"] for call in wave.held} == {"other", "scripted"}
    starts = sorted(call.started for call in model.calls())
    assert min(later - earlier for earlier, later in pairwise(starts[1:])) > 0.1
    assert starts[-1] - starts[0] > 0.3 * (len(starts) - 1)


def test_a_restart_of_postgres_or_chroma_loses_nothing(desk, model, servers, chroma):
    hold = model.hold("solve", about=CHIEF)
    run = desk.runs.start(QUESTION)
    hold.wait()
    servers.postgres.stop()
    hold.release()
    time.sleep(0.5)
    servers.postgres.start()
    assert desk.runs.wait(run.id).nodes[0].answer == ANSWER
    assert len(model.calls("solve", about=CHIEF)) == 1

    first, second = remember(desk, FACTS[BUYER]), desk.memory.add(FACTS[CHIEF])
    servers.chroma.stop()
    try:
        with pytest.raises(DeskError, match="MEMENTO_CHROMA_URL"):
            desk.memory.approve([second.id])
    finally:
        servers.chroma.start()
    assert desk.memory.search(CHIEF)[0].entry.id == second.id
    assert chroma() == {first.id: FACTS[BUYER], second.id: FACTS[CHIEF]}


def test_a_worker_that_starts_before_postgres_waits_for_it(cli, servers):
    servers.postgres.stop()
    try:
        worker = cli.start("worker")
        until(lambda: "check MEMENTO_DATABASE_URL. Trying again" in worker.said)
    finally:
        servers.postgres.start()
    until(lambda: "is ready" in worker.said)


def test_an_analysts_steps_go_before_those_that_the_lab_has_queued(desk, model, monkeypatch):
    monkeypatch.setenv("MEMENTO_WORKERS", "1")
    monkeypatch.setenv("MEMENTO_LAB_RUNS", "6")
    data = examples(desk, [{"question": f"{RELATED_QUESTION} ({n})", "answer": RELATED_ANSWER} for n in range(6)])
    hold = model.hold("answer", times=1)
    experiment = desk.lab.start(desk.lab_plans.evaluation(data, ["closed-book"], Conditions()))
    hold.wait()
    run = desk.runs.start(QUESTION)
    time.sleep(0.5)
    hold.release()

    assert desk.lab.wait(experiment.id).status == desk.runs.wait(run.id).status == "done"
    assert desk.runs.events(run.id)[1].text == "Searched the question itself"
    scouted = desk.runs.events(run.id)[1].at
    ended = [desk.runs.events(trial.run_id)[-1].at for trial in desk.lab.results(experiment.id).tests[0].trials]
    assert sum(at < scouted for at in ended) == 1


def test_settings_are_shared_but_keys_stay_on_the_machine(environment, tmp_path, monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY")
    with Desk() as here:
        here.setup.save(max_proposals=3, openai_api_key=MODEL_KEY, searxng_url="http://ann:secret@127.0.0.1:1")
        assert here._home.db.meta("settings") == '{"max_proposals": 3}'
    with Desk(tmp_path / "there") as there:
        assert (there.setup.settings.max_proposals, bool(there.setup.settings.openai_api_key)) == (3, False)


@pytest.mark.parametrize(
    "url", ["mysql://ann:hunter22@127.0.0.1/desk", "postgresql://memento:hunter22@127.0.0.1:PORT/postgres"]
)
def test_a_bad_database_address_is_named_without_its_password(servers, monkeypatch, url):
    monkeypatch.setenv("MEMENTO_DATABASE_URL", url.replace("PORT", str(servers.postgres.port)))
    with pytest.raises(DeskError, match="MEMENTO_DATABASE_URL") as refusal:
        Desk()
    assert "hunter22" not in str(refusal.value)
