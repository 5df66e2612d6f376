"""One solver's time in the browser: its moves, and what it sees after each."""

import asyncio
import time
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any

from playwright.async_api import BrowserContext, Error, Frame, Locator, Page
from playwright.async_api import TimeoutError as WaitedTooLong

from agent.errors import SourceError
from agent.sources import addresses
from agent.text.clean import clean, shorten
from agent.tools.traffic import MOST_CALLS, Happened, Traffic
from storage.records import Move, PageStep
from storage.sources import identify

QUIET_SECONDS = 0.4  # with no request and no change, after which a page counts as drawn
LONGEST_SETTLING = 8
MOST_FRAMES = 8
ENTER = "[enter]"
_READ = (Path(__file__).parent / "page.js").read_text("utf-8")


@dataclass(frozen=True)
class Element:
    number: int
    label: str
    detail: str  # its value and options
    distance: float  # from the part of the page that is in view


@dataclass(frozen=True)
class Sight:
    url: str
    title: str
    text: str
    elements: list[Element]
    more_below: bool
    digest: str  # the same for the same page in the same state
    dates: tuple[date | None, date | None]
    picture: bytes


class Visit:
    def __init__(self, context: BrowserContext, traffic: Traffic) -> None:
        self.context, self.traffic = context, traffic
        self.made: list[str] = []  # the moves so far
        self.used = time.monotonic()
        self.in_use = True

    @property
    def _page(self) -> Page:
        return self.context.pages[-1]

    async def make(self, move: Move, *, again: bool) -> Happened:
        """`again` is for a move of an earlier step, which may repeat what the analyst decided but ask for no more."""
        now = self.traffic.now = Happened(list(move.calls), may_ask=not again and len(move.calls) < MOST_CALLS)
        try:
            await self._act(move, move.page or PageStep())
        except SourceError as error:
            now.problem = str(error)
        except WaitedTooLong:
            now.problem = now.problem or "It could not be done: the element is covered, or has no such option."
        except Error as error:
            now.problem = now.problem or shorten(clean(error.message.split("\n")[0]), 200)
        await self._settle()
        self.traffic.now = Happened()  # what a page sends between moves is never approved
        return now

    async def look(self) -> Sight | None:
        page = self._page
        if not page.url.startswith("http"):
            return None
        frames = await self._read()
        elements = [element for _, _, own in frames for element in own]
        text = clean("\n\n".join(filter(None, (seen["text"] for _, seen, _ in frames))))
        top = frames[0][1] if frames else {}
        digest = identify(page.url, text, top.get("scrolled"), [(item.label, item.detail) for item in elements])
        picture = await page.screenshot(type="jpeg", quality=60, timeout=15_000)
        title, url = shorten(clean(await page.title()), 200), clean(page.url)[:2000]
        return Sight(url, title or url, text, elements, bool(top.get("more")), digest, self.traffic.dates, picture)

    async def _act(self, move: Move, step: PageStep) -> None:
        page = self._page
        if move.action == "OPEN_PAGE":
            addresses.parsed(step.text)
            await page.goto(step.text, wait_until="commit", timeout=0)
        elif move.action == "BACK":
            before = page.url
            await page.go_back(wait_until="commit", timeout=0)
            if page.url == before and len(self.context.pages) > 1:
                await page.close()
            elif not page.url.startswith("http"):
                await page.go_forward(wait_until="commit", timeout=0)
                raise SourceError("There is no earlier page.")
        elif move.action == "SCROLL":
            await page.mouse.move(512, 384)
            await page.mouse.wheel(0, -690 if step.text == "up" else 690)
        elif move.action == "CLICK":
            await (await self._find(step)).click(no_wait_after=True)
        elif move.action == "SELECT":
            await (await self._find(step)).select_option(step.text)
        else:
            field = await self._find(step)
            await field.fill(step.text.removesuffix(ENTER).rstrip())
            await field.press(
                "Enter" if step.text.endswith(ENTER) else "End", no_wait_after=True
            )  # some listen for keys

    async def _find(self, step: PageStep) -> Locator:
        """By its label, and among several of that label by its number."""
        same = [(frame, item) for frame, _, own in await self._read() for item in own if item.label == step.label]
        if not same:
            raise SourceError(f"The page has no {step.label or 'such element'} now.")
        frame, element = min(same, key=lambda pair: abs(pair[1].number - step.element))
        return frame.locator(f'[data-memento="{element.number}"]').first

    async def _read(self) -> list[tuple[Frame, dict[str, Any], list[Element]]]:
        frames, first = [], 1
        for frame in self._page.frames[:MOST_FRAMES]:
            if frame.url.startswith(("http", "about:srcdoc")):
                with suppress(Error, LookupError, TypeError):  # it is navigating, or its scripts have broken ours
                    seen = await frame.evaluate(_READ, first)
                    own = [
                        Element(number, shorten(clean(item["label"]), 120), clean(item["detail"]), item["distance"])
                        for number, item in enumerate(seen["elements"], first)
                    ]
                    frames.append((frame, seen, own))
                    first += len(own)
        return frames

    async def _settle(self) -> None:
        started = changed = time.monotonic()
        last: object = None
        while time.monotonic() - changed < QUIET_SECONDS and not self.traffic.now.held:
            if (
                time.monotonic() - started
                > LONGEST_SETTLING + bool(self.traffic.busy) * self.traffic.rules.settings.page_timeout
            ):
                return
            await asyncio.sleep(0.1)
            state: object = None
            with suppress(Error):
                state = await self._page.evaluate(
                    "[location.href, document.readyState, document.body?.textContent.length]"
                )
            if self.traffic.busy or state != last or state is None:
                last, changed = state, time.monotonic()
