"""Runs in gpt-researcher's own environment: asks it one question, and writes its report and time to a file."""

import asyncio
import json
import sys
import time
from pathlib import Path


def loopback_only(event: str, arguments: tuple) -> None:
    address = {"socket.connect": lambda: arguments[1], "socket.getaddrinfo": lambda: arguments}.get(event, tuple)()
    if isinstance(address, tuple) and address and address[0] not in ("127.0.0.1", b"127.0.0.1"):
        raise OSError(f"The benchmark reaches its own servers only, not {address[0]}.")


class Words:
    """In place of tiktoken's encodings, which are a download. They serve only its estimate of the cost."""

    def encode(self, text: str, **_: object) -> list[str]:
        return text.split()


async def main(question: str, file: str) -> None:
    import tiktoken

    tiktoken.get_encoding = tiktoken.encoding_for_model = lambda *_: Words()
    from gpt_researcher import GPTResearcher

    started = time.perf_counter()
    researcher = GPTResearcher(question, verbose=False)
    await researcher.conduct_research()
    report = await researcher.write_report()
    Path(file).write_text(json.dumps({"report": report, "seconds": time.perf_counter() - started}))


sys.addaudithook(loopback_only)
asyncio.run(main(*sys.argv[1:]))
