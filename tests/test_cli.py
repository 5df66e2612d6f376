"""The `memento` command, as scripts use it."""

import json
import re
from pathlib import Path

import pytest

from tests.servers import Fault, ModelServer
from tests.support import Cli
from tests.world import ANSWER, BUYER, FACTS, PAGES, QUESTION

ENTRY = {"id", "kind", "text", "status", "domain", "version"}


def test_a_failed_run_is_resumed_shown_and_exported_as_the_contract_says(
    cli: Cli, model: ModelServer, tmp_path: Path
) -> None:
    model.on("plan", Fault(401), times=1)
    failed = cli("ask", QUESTION, "--depth", "quick", "--json")
    run_id = json.loads(failed.stdout)["id"]
    assert failed.returncode == 1
    assert re.fullmatch(f"Error: .*OPENAI_API_KEY.*memento runs resume {run_id}", failed.stderr.splitlines()[-1])

    run = cli.json("runs", "resume", run_id)
    assert (run["status"], run["question"], run["answer"]) == ("done", QUESTION, ANSWER)
    assert run["nodes"][1].keys() >= {"id", "parent", "wave", "question", "status", "answer", "memory_used"}
    assert run["proposals"][0].keys() >= ENTRY
    assert run["usage"].keys() >= {"model_calls", "input_tokens", "output_tokens", "searches"}
    claim = run["claims"][0]
    assert (claim["text"], claim["verified"]) == (FACTS[BUYER], True)
    quote = {"url": PAGES[0].url, "quote": FACTS[BUYER], "published": "2024-03-12"}
    assert claim["evidence"][0].items() >= quote.items()

    assert cli.json("runs", "show", run_id) == run
    assert [listed["id"] for listed in cli.json("runs", "list")] == [run_id]
    exported = cli.json("runs", "export", run_id, "--format", "md", "--out", "reports")
    assert (tmp_path / exported["path"]).read_text("utf-8") == run["report"]


def test_memory_commands(cli: Cli) -> None:
    entry = cli.json("memory", "add", "Prefer filings to 新聞.", "--kind", "craft")
    assert entry.keys() >= ENTRY
    assert (entry["status"], entry["domain"]) == ("pending", "general")
    assert cli.json("memory", "reject", entry["id"])[0]["status"] == "rejected"
    assert cli.json("memory", "list", "--status", "pending") == []
    assert cli.json("memory", "undo", entry["id"])["status"] == "pending"
    history = cli.json("memory", "history", entry["id"])
    assert [version["status"] for version in history] == ["pending", "rejected", "pending"]


def test_a_file_that_cannot_be_read_is_named_and_the_rest_are_added(cli: Cli, tmp_path: Path) -> None:
    (tmp_path / "deal.md").write_text(FACTS[BUYER], "utf-8")
    done = cli("library", "add", "deal.md", "absent.md", "--json")

    assert done.returncode == 1
    assert "absent.md" in done.stderr.splitlines()[-1]
    assert {item["name"]: item["status"] for item in json.loads(done.stdout)} == {
        "deal.md": "added",
        "absent.md": "failed",
    }


def test_doctor_names_the_part_that_fails(cli: Cli, model: ModelServer) -> None:
    model.on("ping", Fault(404))
    done = cli("doctor", "--json")

    assert [check["name"] for check in json.loads(done.stdout) if not check["ok"]] == ["Model"]
    assert done.returncode == 1
    assert "MEMENTO_MODEL" in done.stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["ask", " "], "empty"),
        (["ask", QUESTION, "--depth", "bottomless"], "quick, standard or deep"),
        (["ask"], "Missing argument"),
        (["runs", "show", "r\udcff"], "memento runs list"),
        (["memory", "approve", "m\udcff"], "memento memory list"),
    ],
)
def test_a_mistake_is_one_line(cli: Cli, arguments: list[str], cause: str) -> None:
    done = cli(*arguments, "--json")
    assert done.returncode != 0
    assert not done.stdout
    [line] = done.stderr.splitlines()
    assert cause in line


@pytest.mark.parametrize("arguments", [["--help"], ["runs", "list"]])
def test_reading_loads_no_model_or_vector_library(
    cli: Cli, arguments: list[str], monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    done = cli(*arguments, fresh=True)
    imported = set(re.findall(r"\| +(\w+)", done.stderr))

    assert done.returncode == 0
    assert "agent" in imported
    heavy = {"chromadb", "dbos", "fastembed", "langchain_core", "onnxruntime", "openai", "streamlit", "xllamacpp"}
    assert not imported & heavy
