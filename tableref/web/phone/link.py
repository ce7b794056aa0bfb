"""The table's side: choosing the phone, and the link that it opens."""

import threading
from contextlib import ExitStack, suppress
from pathlib import Path

from fastapi import APIRouter

from common.errors import InputError
from common.files import write_whole
from rules.engine import Json
from tableref.live.live_table import LiveTable
from tableref.live.phone import PhoneFeed
from tableref.web.app import Section
from tableref.web.keys import Access, Keys
from tableref.web.orders import Body
from tableref.web.phone import uploads
from tableref.web.server import LOOPBACK, Server, lan_addresses, link_view
from vision.sources.cameras import PHONE


class Invitation(Body):
    new: bool = False
    """Whether to shut out whoever holds the present link."""


class PhoneLink:
    """It listens on the network only while a phone is the camera.

    Its port, key and certificate are kept, so that a phone finds its way back after a restart.
    """

    def __init__(self, live_table: LiveTable) -> None:
        self._live_table = live_table
        self._folder = live_table.home.folder / "phone"
        self._lock = threading.Lock()
        self._serving: tuple[PhoneFeed, Server] | None = None

    def server(self, feed: PhoneFeed) -> Server:
        with self._lock:
            if self._serving is None or self._serving[0] is not feed:
                running = ExitStack()
                self._serving = feed, running.enter_context(self._new_server(feed))
                feed.on_close.append(running.close)
            return self._serving[1]

    def _new_server(self, feed: PhoneFeed) -> Server:
        from tableref.web.phone.certificate import ensure_certificate

        certificate = ensure_certificate(self._folder / "certificate.pem", [*lan_addresses(), LOOPBACK])
        sections = [Section("", uploads.routes(self._live_table, feed), Path(__file__).parent / "pages")]
        keys, port_file = Keys(self._folder), self._folder / "port"
        with suppress(OSError, ValueError):
            return Server(sections, int(port_file.read_text("ascii")), keys, certificate)
        server = Server(sections, 0, keys, certificate)
        with suppress(InputError):
            write_whole(port_file, str(server.port).encode())
        return server


def routes(live_table: LiveTable) -> APIRouter:
    router, link = APIRouter(), PhoneLink(live_table)
    if isinstance(live_table.feed, PhoneFeed):
        with suppress(InputError, OSError):  # The keypad still works, and asking for the link says what is wrong.
            link.server(live_table.feed)

    @router.post("/phone")
    def invite(body: Invitation | None = None) -> Json:
        """Make a phone the camera, and give the links that it may open: one for each of this computer's addresses."""
        with live_table.lock:
            if not lan_addresses():
                raise InputError("this computer is on no network: join the phone's Wi-Fi, or its hotspot")
            live_table.choose(camera=PHONE, video=None)
            assert isinstance(live_table.feed, PhoneFeed)
            server = link.server(live_table.feed)
        if body and body.new and server.keys:
            server.keys.replace(Access.PLAY)
        return {"links": [link_view(url) for url in server.lan_links()]}

    return router
