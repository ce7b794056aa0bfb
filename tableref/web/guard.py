"""Who may reach the pages: this machine alone, or whoever on the network holds a link."""

import ipaddress
import socket
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from tableref.web.keys import Access, Keys

JSON_LIMIT_BYTES = 1 << 20
UPLOAD_LIMIT_BYTES = 64 << 20
"""Room for a phone's largest photo, sent as the body with an `image/...` type, or for its backlog of `video/...`."""
ARCHIVE_LIMIT_BYTES = 8 << 30
"""For a backup that is being restored, which its route streams to the disk."""
COOKIE = "tableref-key"
COOKIE_SECONDS = 30 * 24 * 3600
PLAYERS_PATHS = ("/api/screens", "/api/cameras", "/api/setup", "/api/club/backup", "/editor")
"""Spectators may not even read these: they give away the players' link, other cameras and this computer's folders."""
WATCH_ONLY = "This link is only for watching. Ask the players for theirs."
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' blob: data:; media-src 'self' blob:; "
        "base-uri 'none'; form-action 'self'; frame-ancestors 'self'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


@dataclass(frozen=True)
class Guard:
    """Middleware. Without keys only loopback names are answered; with them, every request must carry one."""

    app: ASGIApp
    keys: Keys | None = None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        request = Request(scope)
        request.state.access = self._access(request)
        send = self._with_headers(request, send)
        if refusal := self._refusal(request):
            status, reason = refusal
            return await JSONResponse({"error": reason}, status)(scope, receive, send)
        with suppress(_KeyReplacedError):
            await self.app(scope, _limited(receive, _body_limit(request)), self._while_admitted(request, send))
        return None

    def _access(self, request: Request) -> Access | None:
        """The most that any of the request's keys allows."""
        granted = set(map(self.keys.access, _keys(request))) if self.keys else {Access.PLAY}
        return next((access for access in Access if access in granted), None)

    def _refusal(self, request: Request) -> tuple[int, str] | None:
        if not self._is_our_name(request.headers.get("host", "")):
            return 403, "This is not an address of the table. Open the link that tableref printed."
        if _comes_from_another_site(request):
            return 403, "Another site's page may not use the table."
        if request.state.access is None:
            return 401, "Scan the QR code, or open the whole link that tableref printed."
        reads = request.method in ("GET", "HEAD") and not request.scope["path"].startswith(PLAYERS_PATHS)
        if request.state.access is Access.WATCH and not reads:
            return 403, WATCH_ONLY
        length = request.headers.get("content-length", "")
        if length.isdecimal() and int(length) > _body_limit(request):
            return 413, _too_large(_body_limit(request))
        return None

    def _is_our_name(self, host: str) -> bool:
        """Any other name could be a stranger's, pointed at this machine to get round the browser's origin rule."""
        try:
            name = urlsplit(f"//{host}").hostname or ""
        except ValueError:
            return False
        try:
            return ipaddress.ip_address(name).is_loopback or bool(self.keys)
        except ValueError:
            machine = socket.gethostname().lower().removesuffix(".local")
            return name == "localhost" or (bool(self.keys) and name.removesuffix(".local") == machine)

    def _with_headers(self, request: Request, send: Send) -> Send:
        async def sending(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers, key = MutableHeaders(scope=message), request.query_params.get("key", "")
                for name, value in HEADERS.items():
                    headers.setdefault(name, value)
                if self.keys and (access := self.keys.access(key)):
                    headers.append("Set-Cookie", key_cookie(request, access, key))
            await send(message)

        return sending

    def _while_admitted(self, request: Request, send: Send) -> Send:
        """Ends an endless response, such as the event stream, once its key has been replaced."""

        async def sending(message: Message) -> None:
            if message.get("more_body") and self._access(request) is None:
                await send({"type": "http.response.body"})
                raise _KeyReplacedError
            await send(message)

        return sending


class _KeyReplacedError(Exception):
    pass


def players_only(request: Request) -> None:
    """A dependency for a route that changes nothing, yet is not for spectators."""
    if request.state.access is not Access.PLAY:
        raise HTTPException(403, WATCH_ONLY)


def key_cookie(request: Request, access: Access, key: str) -> str:
    """Named by its port, since a browser shares one machine's cookies among all its servers."""
    name, secure = f"{COOKIE}-{request.url.port}-{access}", "; Secure" * (request.url.scheme == "https")
    return f"{name}={key}; Path=/; Max-Age={COOKIE_SECONDS}; HttpOnly; SameSite=Lax{secure}"


def _keys(request: Request) -> tuple[str, ...]:
    bearer = request.headers.get("authorization", "").removeprefix("Bearer ")
    cookies = (key for name, key in request.cookies.items() if name.startswith(COOKIE))
    return request.query_params.get("key", ""), bearer, *cookies


def _comes_from_another_site(request: Request) -> bool:
    """Following a link to a page is allowed; fetching, posting and embedding from elsewhere are not."""
    headers = request.headers
    if "origin" in headers:
        return headers["origin"].lower() != f"{request.scope['scheme']}://{headers['host']}".lower()
    foreign = headers.get("sec-fetch-site") in ("cross-site", "same-site")
    return foreign and headers.get("sec-fetch-dest") != "document"


def _body_limit(request: Request) -> int:
    kind = request.headers.get("content-type", "")
    if kind == "application/zip" and request.scope["path"].endswith("/restore"):
        return ARCHIVE_LIMIT_BYTES
    return UPLOAD_LIMIT_BYTES if kind.startswith(("image/", "video/", "application/zip")) else JSON_LIMIT_BYTES


def _too_large(limit: int) -> str:
    return f"The request is larger than {limit >> 20} MB."


def _limited(receive: Receive, limit: int) -> Receive:
    """A chunked body declares no length, so it is counted as it arrives."""
    received = 0

    async def receiving() -> Message:
        nonlocal received
        message = await receive()
        received += len(message.get("body", b""))
        if received > limit:
            raise HTTPException(413, _too_large(limit))
        return message

    return receiving
