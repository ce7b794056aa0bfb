"""Listening on a port, and telling the players where."""

import contextlib
import ipaddress
import os
import signal
import socket
import sys
import threading
import webbrowser
from collections.abc import Sequence
from pathlib import Path
from types import FrameType
from typing import Self

import psutil
import segno
import uvicorn

from common.errors import InputError
from tableref.web.app import Section, create_app
from tableref.web.keys import Access, Keys

DEFAULT_PORT = 8470
LOOPBACK, EVERYWHERE = "127.0.0.1", "0.0.0.0"
POLL_SECONDS = 0.2
SHUTDOWN_SECONDS = 2


class Server:
    """Serves from a thread inside a `with` block. Only with keys does it listen beyond loopback.

    Port 0 is any free port; None is the usual one if that is free. With a `certificate` it serves https.
    """

    def __init__(
        self,
        sections: Sequence[Section],
        port: int | None = 0,
        keys: Keys | None = None,
        certificate: Path | None = None,
    ) -> None:
        self._socket = _listen(EVERYWHERE if keys else LOOPBACK, port)
        self.port: int = self._socket.getsockname()[1]
        self.keys = keys
        self._scheme = "https" if certificate else "http"
        self.app = create_app(sections, keys)
        self.app.state.server = self
        config = uvicorn.Config(
            self.app,
            log_level="error",
            lifespan="off",
            ws="none",
            ssl_certfile=certificate,
            proxy_headers=False,
            timeout_graceful_shutdown=SHUTDOWN_SECONDS,
        )
        self._uvicorn = uvicorn.Server(config)
        self._thread = threading.Thread(target=self._uvicorn.run, args=([self._socket],), name="web", daemon=True)

    @property
    def stopping(self) -> bool:
        """Endless responses watch this, so that Ctrl-C need not wait for them."""
        return self._uvicorn.should_exit

    def link(self, path: str = "/", host: str = LOOPBACK, access: Access = Access.PLAY) -> str:
        key = f"{'&' if '?' in path else '?'}key={self.keys[access]}" if self.keys else ""
        return f"{self._scheme}://{host}:{self.port}{path}{key}"

    def lan_links(self, access: Access = Access.PLAY) -> list[str]:
        return [self.link(host=address, access=access) for address in lan_addresses()] if self.keys else []

    def wait(self) -> None:
        """Block until Ctrl-C or a request to terminate."""
        if threading.current_thread() is threading.main_thread():
            signal.signal(signal.SIGTERM, self._stop)
        with contextlib.suppress(KeyboardInterrupt):
            while self._thread.is_alive():
                self._thread.join(POLL_SECONDS)

    def _stop(self, number: int = 0, frame: FrameType | None = None) -> None:
        self._uvicorn.should_exit = True

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *error: object) -> None:
        self._stop()
        self._thread.join()
        self._socket.close()


def serve(
    sections: Sequence[Section],
    port: int | None = None,
    no_browser: bool = False,
    *,
    path: str = "/",
    keys: Keys | None = None,
) -> None:
    """Print the link, open it where there is a display, and serve until Ctrl-C."""
    with Server(sections, port, keys) as server:
        _announce(server, path)
        if not no_browser and has_display():
            threading.Thread(target=webbrowser.open, args=(server.link(path),), daemon=True).start()
        server.wait()


def link_view(url: str) -> dict[str, str]:
    """A link, and its QR code for an `img`."""
    return {"url": url, "qr": segno.make(url).svg_data_uri(omitsize=True, light="white")}


def has_display() -> bool:
    """Without one, `webbrowser` would start a text browser in the terminal."""
    return sys.platform in ("darwin", "win32") or bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))


def lan_addresses() -> list[str]:
    """This machine's addresses, those that home routers hand out first."""
    entries = (entry for interface in psutil.net_if_addrs().values() for entry in interface)
    addresses = (ipaddress.ip_address(entry.address) for entry in entries if entry.family == socket.AF_INET)
    usable = [str(address) for address in addresses if not (address.is_loopback or address.is_link_local)]
    return sorted(usable, key=lambda address: (not address.startswith("192.168."), not address.startswith("10.")))


def _announce(server: Server, path: str) -> None:
    print(f"Open {server.link(path)}", flush=True)
    if links := server.lan_links():
        print(f"On a phone on the same network, scan this or open {' or '.join(links)}")
        segno.make(links[0]).terminal(compact=sys.stdout.encoding.lower() == "utf-8")
        sys.stdout.flush()
    elif server.keys:
        print("warning: this machine is on no network, so no phone can reach it", file=sys.stderr)
    print("Ctrl-C stops.", file=sys.stderr, flush=True)


def _listen(host: str, port: int | None) -> socket.socket:
    wanted = DEFAULT_PORT if port is None else port
    try:
        # macOS and Windows let one server take a port on loopback while another has it on every address.
        if wanted and sys.platform != "linux":
            socket.create_server((LOOPBACK if host == EVERYWHERE else EVERYWHERE, wanted)).close()
        listener = socket.create_server((host, wanted))
    except (OSError, OverflowError) as error:
        if port is None:
            return _listen(host, 0)
        reason = os.strerror(error.errno) if isinstance(error, OSError) and error.errno else "not a port number"
        raise InputError(f"port {port}: {reason}; choose another with --port") from error
    # Otherwise a reply's body waits some 40 ms for the acknowledgement of its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
