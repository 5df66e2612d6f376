"""What every request passes first: the checks on Host and Origin, and the security headers."""

import ipaddress
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

HEADERS = {
    # No remote image or script loads, whatever text finds its way onto a page.
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data: blob:; style-src 'self' 'unsafe-inline';"
    " script-src 'self' 'unsafe-inline' 'unsafe-eval' 'wasm-unsafe-eval' blob:; font-src 'self' data:;"
    " worker-src 'self' blob:; connect-src 'self'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
}


class Guard:
    def __init__(self, app: ASGIApp, public_url: str) -> None:
        self._app, self._public = app, urlsplit(public_url.lower())

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        if scope["type"] == "lifespan" or not (refusal := self._refusal(Headers(scope=scope))):
            await self._app(scope, receive, send_with_headers)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close", "code": 1008})
        else:
            await PlainTextResponse(refusal, 403)(scope, receive, send_with_headers)

    def _refusal(self, headers: Headers) -> str:
        host, origin = headers.get("host", "").lower(), headers.get("origin", "").lower()
        if not self._is_ours(host):
            return "This server does not go by that name. Its operator can set MEMENTO_PUBLIC_URL."
        if origin and origin not in (
            f"http://{host}",
            f"https://{host}",
            f"{self._public.scheme}://{self._public.netloc}",
        ):
            return "A page of another site may not use this server."
        return ""

    def _is_ours(self, host: str) -> bool:
        """Another site can point a name of its own at this machine. It cannot do that with a number."""
        try:
            name = urlsplit(f"//{host}").hostname or ""
            return name in ("localhost", self._public.hostname) or bool(ipaddress.ip_address(name))
        except ValueError:
            return False
