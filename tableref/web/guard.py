"""Who may reach the pages: this machine alone, or whoever on the network holds the secret."""

import hmac
import ipaddress
import socket
from dataclasses import dataclass
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

JSON_LIMIT_BYTES = 1 << 20
UPLOAD_LIMIT_BYTES = 64 << 20
"""Room for a phone's largest photo, sent as the body with an `image/...` type."""
COOKIE = "tableref-key"
COOKIE_SECONDS = 30 * 24 * 3600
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
    """Middleware. Without a secret only loopback names are answered; with one, every request must carry it."""

    app: ASGIApp
    secret: str | None = None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        request = Request(scope)
        send = self._with_headers(request, send)
        if refusal := self._refusal(request):
            status, reason = refusal
            return await JSONResponse({"error": reason}, status)(scope, receive, send)
        return await self.app(scope, _limited(receive, _body_limit(request)), send)

    def _refusal(self, request: Request) -> tuple[int, str] | None:
        if not self._is_our_name(request.headers.get("host", "")):
            return 403, "This is not an address of the table. Open the link that tableref printed."
        if _comes_from_another_site(request):
            return 403, "Another site's page may not use the table."
        if self.secret and not any(self._is_secret(key) for key in _keys(request)):
            return 401, "Scan the QR code, or open the whole link that tableref printed."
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
            return ipaddress.ip_address(name).is_loopback or bool(self.secret)
        except ValueError:
            machine = socket.gethostname().lower().removesuffix(".local")
            return name == "localhost" or (bool(self.secret) and name.removesuffix(".local") == machine)

    def _is_secret(self, key: str) -> bool:
        return self.secret is not None and hmac.compare_digest(key.encode(), self.secret.encode())

    def _with_headers(self, request: Request, send: Send) -> Send:
        async def sending(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in HEADERS.items():
                    headers.setdefault(name, value)
                if self._is_secret(request.query_params.get("key", "")):
                    cookie = f"{COOKIE}={self.secret}; Path=/; Max-Age={COOKIE_SECONDS}; HttpOnly; SameSite=Lax"
                    headers.append("Set-Cookie", cookie)
            await send(message)

        return sending


def _keys(request: Request) -> tuple[str, ...]:
    bearer = request.headers.get("authorization", "").removeprefix("Bearer ")
    return request.query_params.get("key", ""), request.cookies.get(COOKIE, ""), bearer


def _comes_from_another_site(request: Request) -> bool:
    """Following a link to a page is allowed; fetching, posting and embedding from elsewhere are not."""
    headers = request.headers
    if "origin" in headers:
        return headers["origin"].lower() != f"http://{headers['host']}".lower()
    foreign = headers.get("sec-fetch-site") in ("cross-site", "same-site")
    return foreign and headers.get("sec-fetch-dest") != "document"


def _body_limit(request: Request) -> int:
    return UPLOAD_LIMIT_BYTES if request.headers.get("content-type", "").startswith("image/") else JSON_LIMIT_BYTES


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
