"""The wheel works outside the checkout."""

import json
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from tests.world import ANSWER, QUESTION

CHECKOUT = Path(__file__).parents[1]


@pytest.mark.usefixtures("environment")
@pytest.mark.slow
def test_an_installed_wheel_has_the_dashboard_and_answers_a_question(tmp_path: Path) -> None:
    def run(*command: str | Path) -> str:
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8", check=False)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    run(sys.executable, "-m", "build", "--wheel", "--outdir", tmp_path, CHECKOUT)
    venv.create(tmp_path / "venv", symlinks=True)
    python = tmp_path / "venv" / "bin" / "python"
    run(sys.executable, "-m", "pip", "--python", python, "install", "--no-deps", "--no-index", *tmp_path.glob("*.whl"))
    [packages] = (tmp_path / "venv" / "lib").glob("*/site-packages")
    # A plain path lends the dependencies, but not the editable install, whose own .pth file is not read.
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"), "utf-8")

    assert Path(run(python, "-c", "import agent; print(agent.__file__)").strip()).is_relative_to(packages)
    for name in ("app.py", ".streamlit/config.toml", "pages", "components"):
        assert (packages / "memento_dashboard" / name).exists()
    assert json.loads(run(python.with_name("memento"), "ask", QUESTION, "--json"))["answer"] == ANSWER
