"""Chromium and its visits.

A visit is defined by its moves, which the run stores. The open page is only a cache: after a restart, a wait for the
analyst or a move on another worker, the missing moves are made again.
"""

import asyncio
import os
import shutil
import time
from collections.abc import Sequence
from contextlib import suppress

from playwright.async_api import Browser as Chromium
from playwright.async_api import Error, Playwright, async_playwright

from agent.errors import SourceError
from agent.text.clean import shorten
from agent.tools.loop import Loop
from agent.tools.traffic import Happened, Rules, Traffic
from agent.tools.visit import Sight, Visit
from storage.records import Move

AT_ONCE = 4
KEPT_OPEN = 8
IDLE_SECONDS = 300
_COMMANDS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
_FLAGS = [
    "--host-resolver-rules=MAP * ~NOTFOUND",  # whatever gets past `Traffic` goes nowhere
    "--no-proxy-server",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
]
_INHERITED = ("PATH", "HOME", "LANG", "TMPDIR", "TEMP", "SYSTEMROOT", "LOCALAPPDATA", "XDG_RUNTIME_DIR")


def installed() -> str | None:
    """The Chromium on PATH. With none, Playwright uses its own."""
    return next(filter(None, map(shutil.which, _COMMANDS)), None)


class Browser:
    def __init__(self, loop: Loop) -> None:
        self._loop = loop
        self._playwright: Playwright | None = None
        self._chromium: Chromium | None = None
        self._visits: dict[str, Visit] = {}
        self._turns, self._starting = asyncio.Semaphore(AT_ONCE), asyncio.Lock()
        self._janitor: asyncio.Task[None] | None = None

    def check(self) -> str:
        """Chromium's version."""
        return self._loop.run(self._launched()).version

    def go(
        self, visitor: str, rules: Rules, earlier: Sequence[Move], move: Move | None
    ) -> tuple[Happened, Sight | None]:
        """Make a move after the earlier ones, or with none just look."""
        return self._loop.run(self._go(visitor, rules, earlier, move))

    def end(self, visitor: str) -> None:
        self._loop.run(self._end(visitor))

    def close(self) -> None:
        async def close() -> None:
            with suppress(Exception):
                if self._chromium:
                    await asyncio.wait_for(self._chromium.close(), 10)
                if self._playwright:
                    await asyncio.wait_for(self._playwright.stop(), 10)

        self._loop.run(close())

    async def _go(
        self, visitor: str, rules: Rules, earlier: Sequence[Move], move: Move | None
    ) -> tuple[Happened, Sight | None]:
        seconds = rules.settings.tool_timeout
        async with self._turns:
            try:
                visit = await self._caught_up(visitor, rules, earlier)
                async with asyncio.timeout(seconds) as limit:
                    happened = await visit.make(move, again=False) if move else Happened()
                    if happened.problem and happened.redirects and not happened.held:  # it lost its page
                        await self._end(visitor)
                        limit.reschedule(None)
                        visit = await self._caught_up(visitor, rules, earlier)
                        limit.reschedule(asyncio.get_running_loop().time() + seconds)
                    sight = None if happened.held else await visit.look()
            except (TimeoutError, Error, IndexError) as error:  # with its last page closed, it has none to index
                await self._end(visitor)
                slow = isinstance(error, TimeoutError)
                raise SourceError(
                    f"The page did not respond within {seconds:g} s." if slow else "The page crashed."
                ) from None
            except BaseException:
                await self._end(visitor)
                raise
            visit.made += [_told(move)] if move and not happened.problem else []
            visit.in_use, visit.used = False, time.monotonic()
            if happened.held:
                await self._end(visitor)
            return happened, sight

    async def _caught_up(self, visitor: str, rules: Rules, earlier: Sequence[Move]) -> Visit:
        visit = self._visits.get(visitor)
        usable = self._chromium and self._chromium.is_connected()
        if not visit or not usable or visit.made != list(map(_told, earlier[: len(visit.made)])):
            await self._end(visitor)
            await self._tidy(KEPT_OPEN - 1)
            visit = self._visits[visitor] = await self._begin(rules)
        visit.in_use, visit.traffic.rules = True, rules
        for move in earlier[len(visit.made) :]:
            await asyncio.wait_for(visit.make(move, again=True), rules.settings.tool_timeout)
            visit.made.append(_told(move))
        return visit

    async def _begin(self, rules: Rules) -> Visit:
        chromium = await self._launched()
        context = await chromium.new_context(
            viewport={"width": 1024, "height": 768}, accept_downloads=False, service_workers="block"
        )
        context.set_default_timeout(5000)
        traffic = Traffic(context, rules)
        await context.route("**/*", traffic.handle)
        await context.new_page()
        return Visit(context, traffic)

    async def _launched(self) -> Chromium:
        async with self._starting:
            if not self._chromium or not self._chromium.is_connected():
                self._playwright = self._playwright or await async_playwright().start()
                self._janitor = self._janitor or asyncio.create_task(self._keep_tidy())
                try:
                    self._chromium = await self._playwright.chromium.launch(
                        executable_path=installed(),
                        args=_FLAGS,
                        env={name: os.environ[name] for name in _INHERITED if name in os.environ},
                        chromium_sandbox=not (hasattr(os, "geteuid") and os.geteuid() == 0),  # it refuses one as root
                    )
                except Error as error:
                    raise SourceError(
                        f"Chromium did not start ({shorten(error.message, 120)})."
                        " Install it, or run: .venv/bin/playwright install chromium"
                    ) from None
            return self._chromium

    async def _end(self, visitor: str) -> None:
        if visit := self._visits.pop(visitor, None):
            with suppress(Error, TimeoutError):
                await asyncio.wait_for(visit.context.close(), 10)

    async def _tidy(self, most: int) -> None:
        for visitor, visit in sorted(self._visits.items(), key=lambda pair: pair[1].used):
            if not visit.in_use and (len(self._visits) > most or time.monotonic() - visit.used > IDLE_SECONDS):
                await self._end(visitor)

    async def _keep_tidy(self) -> None:
        while True:
            await asyncio.sleep(IDLE_SECONDS / 5)
            await self._tidy(KEPT_OPEN)


def _told(move: Move) -> str:
    return f"{move.action} {move.argument} {move.page.element if move.page else ''}"
