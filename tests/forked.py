"""The `memento` command in a process of its own, forked from one that has imported the libraries already.

Importing them takes longer than most tests do. With `fresh`, it is the installed command from its very start.
"""

import multiprocessing
import os
import subprocess
import sys
from pathlib import Path

MEMENTO = str(Path(sys.executable).with_name("memento"))

_forks = multiprocessing.get_context("forkserver")
_forks.set_forkserver_preload(["tests.libraries"])


class Command:
    def __init__(self, arguments, out: Path, err: Path, *, fresh=False):
        self._out, self._err = out, err
        with out.open("ab") as output, err.open("ab") as errors:
            if fresh:
                process = subprocess.Popen([MEMENTO, *arguments], stdout=output, stderr=errors, cwd=out.parent)
                self.poll, self._wait = process.poll, process.wait
            else:
                process = _forks.Process(target=_run, args=(arguments, dict(os.environ), out, err))
                process.start()
                self.poll, self._wait = lambda: process.exitcode, process.join
        self._process = process

    @property
    def said(self):
        return self._err.read_text("utf-8")

    def finish(self):
        self._wait(120)
        return subprocess.CompletedProcess([], self.poll(), self._out.read_text("utf-8"), self.said)

    def kill(self):
        self._process.kill()
        self._wait()


def _run(arguments, variables, out, err):
    os.environ.clear()
    os.environ.update(variables)
    os.chdir(out.parent)
    for number, file in ((1, out), (2, err)):
        os.dup2(os.open(file, os.O_WRONLY | os.O_APPEND), number)
    sys.argv = [MEMENTO, *arguments]
    from streamlit.web.cli import main as streamlit

    from agent.cli import main

    os.execv = lambda _, command: streamlit(command[command.index("streamlit") + 1 :])
    main()
