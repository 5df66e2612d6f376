"""One training and its evaluation on `multihop` or `legal`, with the model that the environment names.

python -m benchmarks.training DATA SET HOME [TRAIN TEST [ARM...]]

It serves the set's corpus as a search engine and runs `memento lab` against it. The experiments are kept in HOME, so
the same command resumes them, and the dashboard can show them.
"""

import json
import os
import subprocess
import sys
from pathlib import Path

from benchmarks.corpus_server import CorpusServer

MEMENTO = str(Path(sys.executable).with_name("memento"))


def lab(*arguments: str) -> None:
    subprocess.run([MEMENTO, "lab", *arguments], check=True)


data, name, home, *rest = sys.argv[1:]
folder, (train, test, *arms) = Path(data) / name, rest or ["12", "20"]
with CorpusServer(folder / "corpus.jsonl") as search, search.in_use():
    os.environ["MEMENTO_HOME"] = home
    listed = json.loads(subprocess.check_output([MEMENTO, "lab", "list", "--json"]))
    begun = {experiment["purpose"]: experiment["id"] for experiment in listed}
    train_file, test_file = str(folder / "train.jsonl"), str(folder / "test.jsonl")
    commands = {"train": ["train", train_file, "--limit", train, "--test", test_file, "--test-limit", test]}
    if arms:
        commands["evaluate"] = ["eval", test_file, "--limit", test, "--train", train_file, "--arm", ",".join(arms)]
    for purpose, command in commands.items():
        lab(*(["resume", begun[purpose]] if purpose in begun else command))
