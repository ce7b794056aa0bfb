"""The links that let other screens in: to play, or only to watch."""

from fastapi import APIRouter, Depends, Request, Response

from common.errors import InputError
from rules.engine import Json
from tableref.web.guard import key_cookie, players_only
from tableref.web.keys import Access
from tableref.web.server import Server, link_view


def routes() -> APIRouter:
    router = APIRouter()

    @router.get("/access")
    def own_access(request: Request) -> Json:
        """`play` or `watch`."""
        return {"access": request.state.access}

    @router.get("/links", dependencies=[Depends(players_only)])
    def links(request: Request) -> Json:
        """The `play` and `watch` links, each a `url` and a `qr`."""
        return _links_view(request.app.state.server)

    @router.post("/links/{access}/replace")
    def replace(access: Access, request: Request, response: Response) -> Json:
        """Shut out everyone who came by that link, but for the browser that asks."""
        server: Server = request.app.state.server
        if server.keys is None:
            raise InputError("no other screen can reach this table; start it with --lan")
        server.keys.replace(access)
        response.headers.append("Set-Cookie", key_cookie(request, Access.PLAY, server.keys[Access.PLAY]))
        return _links_view(server)

    return router


def _links_view(server: Server) -> Json:
    return {access: next(map(link_view, server.lan_links(access)), None) for access in Access}
