"""Listing and calling the tools of MCP servers. Connections are kept: a server may start slowly, or hold state."""

import asyncio
import json
import os
import time
from collections.abc import Mapping
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass
from typing import Any

import httpx2
from mcp import Client, MCPError, StdioServerParameters, types
from mcp.client.sse import sse_client
from mcp.client.stdio import stdio_client
from mcp.client.streamable_http import streamable_http_client

from agent.errors import SourceError
from agent.text.clean import clean, shorten
from agent.tools.loop import Loop
from agent.tools.mcp_config import Policy, Server

LONGEST_OUTPUT = 1_000_000
LEAST_TO_START = 20  # seconds
RETRY_SECONDS = 30  # a server that did not start must not hold up every step
MOST_TOOLS = 500


@dataclass(frozen=True)
class Offered:
    server: str
    tool: str
    description: str
    schema: dict[str, Any]
    policy: Policy

    @property
    def name(self) -> str:
        return f"{self.server}.{self.tool}"


class _Link:
    """One connection. It lives in a task of its own, because the SDK must close it in the task that opened it."""

    def __init__(self, server: Server, seconds: float) -> None:
        self.server, self.since = server, time.monotonic()
        self.client: Client | None = None
        self.tools: list[types.Tool] = []
        self.problem = ""
        self.settled = asyncio.Event()
        self.task = asyncio.create_task(self._hold(max(seconds, LEAST_TO_START)))

    async def _hold(self, seconds: float) -> None:
        try:
            async with asyncio.timeout(seconds) as limit, AsyncExitStack() as stack:
                client = await stack.enter_async_context(Client(await self._transport(stack), cache=None))
                page = await client.list_tools()
                self.tools = list(page.tools)
                while page.next_cursor and len(self.tools) < MOST_TOOLS:
                    page = await client.list_tools(cursor=page.next_cursor)
                    self.tools += page.tools
                limit.reschedule(None)
                self.client = client
                self.settled.set()
                await asyncio.Future()
        except Exception as error:
            self.problem = "" if self.client else _cause(error)
        finally:
            self.client = None
            self.settled.set()

    async def _transport(self, stack: AsyncExitStack) -> Any:
        server = self.server
        if server.command:
            started = StdioServerParameters(
                command=server.command, args=server.args, env=server.env, cwd=server.cwd or None
            )
            # What a server prints may hold its keys, so it stays out of our log.
            return stdio_client(started, stack.enter_context(open(os.devnull, "w")))  # noqa: PTH123
        if server.type == "sse":
            return sse_client(server.url, server.headers)
        http = await stack.enter_async_context(httpx2.AsyncClient(headers=server.headers, timeout=None))
        return streamable_http_client(server.url, http_client=http, max_sse_event_size=32 * LONGEST_OUTPUT)


class Servers:
    def __init__(self, loop: Loop) -> None:
        self._loop = loop
        self._links: dict[str, _Link] = {}

    def tools(self, listed: Mapping[str, Server], seconds: float) -> tuple[list[Offered], list[str]]:
        """Every tool, those that are off included, and a sentence on each server that cannot be used."""

        async def connect() -> list[_Link]:
            return await asyncio.gather(*(self._link(name, server, seconds) for name, server in listed.items()))

        links = dict(zip(listed, self._loop.run(connect()), strict=True))
        offered = [
            Offered(
                name, clean(tool.name), clean(tool.description or ""), tool.input_schema, link.server.policy(tool.name)
            )
            for name, link in links.items()
            for tool in link.tools
        ]
        return offered, [_unusable(name, link) for name, link in links.items() if link.problem]

    def call(self, tool: Offered, server: Server, arguments: dict[str, Any], seconds: float) -> str:
        result = self._loop.run(self._call(tool, server, arguments, seconds))
        parts = [_text(part) for part in result.content]
        if not parts and result.structured_content is not None:
            parts = [json.dumps(result.structured_content)]
        if (size := sum(map(len, parts))) > LONGEST_OUTPUT:
            raise SourceError(f"{tool.name} returned {size / 1e6:,.1f} MB, and the limit is 1 MB. Ask it for less.")
        text = server.redact(clean("\n\n".join(map(_by_record, parts))))
        if result.is_error:
            raise SourceError(f"{tool.name} reported an error: {shorten(text, 300)}")
        return text

    def close(self) -> None:
        async def close() -> None:
            for link in self._links.values():
                link.task.cancel()
            await asyncio.gather(*(link.task for link in self._links.values()), return_exceptions=True)

        self._loop.run(close())

    async def _link(self, name: str, server: Server, seconds: float) -> _Link:
        link = self._links.get(name)
        resting = link and link.problem and time.monotonic() - link.since < RETRY_SECONDS + seconds
        if not link or link.server != server or ((link.task.done() or link.task.cancelling()) and not resting):
            if link:
                link.task.cancel()
            link = self._links[name] = _Link(server, seconds)
        await link.settled.wait()
        return link

    async def _call(
        self, tool: Offered, server: Server, arguments: dict[str, Any], seconds: float
    ) -> types.CallToolResult:
        link = await self._link(tool.server, server, seconds)
        if not link.client:
            raise SourceError(_unusable(tool.server, link))
        try:
            return await asyncio.wait_for(link.client.call_tool(tool.tool, arguments), seconds)
        except Exception as error:
            if isinstance(error, MCPError) and error.code == types.INVALID_PARAMS:
                raise SourceError(f"{tool.name} refused the call: {shorten(server.redact(str(error)), 300)}") from None
            link.task.cancel()  # the next call starts it anew
            what = (
                f"did not answer within {seconds:g} s"
                if isinstance(error, TimeoutError)
                else f"failed ({_cause(error)})"
            )
            raise SourceError(
                server.redact(f"{tool.name} {what}. The call may or may not have taken effect.")
            ) from None


def _unusable(name: str, link: _Link) -> str:
    return link.server.redact(f"The MCP server {name} cannot be used ({link.problem or 'it ended'}). Check its entry.")


def _cause(error: BaseException) -> str:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    if isinstance(error, TimeoutError):
        return "it did not answer in time"
    # An HTTP error's own text has the address, which may hold a key.
    return shorten(clean(str(error)), 160) if isinstance(error, MCPError | OSError) else type(error).__name__


def _text(part: types.ContentBlock) -> str:
    inner = part.resource if isinstance(part, types.EmbeddedResource) else part
    return str(getattr(inner, "text", None) or getattr(inner, "uri", f"({part.type}, which is not read)"))


def _by_record(text: str) -> str:
    """JSON with a record on each line, so that a quote keeps a value together with what it is of."""
    with suppress(ValueError, RecursionError):
        return "\n\n".join(_records(json.loads(text)))
    return text


def _records(value: Any) -> list[str]:
    whole = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    if len(whole) <= 400 or not isinstance(value, list | dict):
        return [whole]
    if isinstance(value, list):
        return [line for item in value for line in _records(item)]
    nested = {name: item for name, item in value.items() if isinstance(item, list | dict)}
    flat = {name: item for name, item in value.items() if name not in nested}
    lines = [f"{name}: {line}" for name, item in nested.items() for line in _records(item)]
    return [json.dumps(flat, ensure_ascii=False), *lines] if flat else lines
