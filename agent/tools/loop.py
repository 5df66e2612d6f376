"""One event loop in a thread of its own. A browser or a server's connection outlives the step that opened it."""

import asyncio
import threading
from collections.abc import Coroutine
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

T = TypeVar("T")


class Loop:
    def __init__(self) -> None:
        self._loop = asyncio.new_event_loop()
        self._loop.set_default_executor(ThreadPoolExecutor(32))  # they wait for the network
        threading.Thread(target=self._loop.run_forever, name="tools", daemon=True).start()

    def run(self, work: Coroutine[Any, Any, T]) -> T:
        return asyncio.run_coroutine_threadsafe(work, self._loop).result()

    def close(self) -> None:
        """What still runs is cancelled, so that no step waits for it."""

        async def cancel() -> None:
            if others := asyncio.all_tasks() - {asyncio.current_task()}:
                for task in others:
                    task.cancel()
                await asyncio.wait(others, timeout=5)

        self.run(cancel())
        self._loop.call_soon_threadsafe(self._loop.stop)
