"""The process's one Desk, its start-up and the security headers."""

import gc
import os
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache

from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from agent.desk import Desk

HEADERS = {
    # No remote image or script loads, whatever text finds its way onto a page.
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data: blob:; style-src 'self' 'unsafe-inline';"
    " script-src 'self' 'unsafe-inline' 'unsafe-eval' 'wasm-unsafe-eval' blob:; font-src 'self' data:;"
    " worker-src 'self' blob:; connect-src 'self'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
}
FIRST_PAGE_SECONDS = 5

first_page = threading.Event()


@cache
def desk() -> Desk:
    return Desk()


@asynccontextmanager
async def lifespan(_: object) -> AsyncIterator[None]:
    desk().install_sample()
    desk().setup.prepare_model()
    threading.Thread(target=_warm_up, daemon=True).start()
    yield
    desk().close()
    # A model call in flight would hold the exit for minutes. Its step is repeated on the next start.
    deadline = threading.Timer(2, os._exit, [0])
    deadline.daemon = True
    deadline.start()


def _warm_up() -> None:
    """The imports are slow and would hold up the first page. With no visitor, unfinished runs go on all the same."""
    first_page.wait(FIRST_PAGE_SECONDS)
    desk().start_workers()
    desk().setup.check_index()
    gc.freeze()  # or every full collection walks all that was imported, and stalls the live tree


class SecurityHeaders:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        await self._app(scope, receive, send_with_headers)
