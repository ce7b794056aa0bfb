"""Puts sections together into one guarded application, whose every error is `{"error": one line}`."""

import mimetypes
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from fastapi import APIRouter, FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, RedirectResponse
from starlette.exceptions import HTTPException
from starlette.staticfiles import StaticFiles

from common.errors import InputError
from rules.engine import IllegalError, RuleError
from tableref.web.guard import Guard
from tableref.web.keys import Keys

SHARED_FILES = Path(__file__).parent / "static"


@dataclass(frozen=True)
class Section:
    """One part of the product: its routes and its folder of pages, both under `prefix`, such as `/review`."""

    prefix: str
    router: APIRouter
    pages: Path


def create_app(sections: Sequence[Section], keys: Keys | None = None) -> FastAPI:
    """The first section is the home page."""
    # Windows' registry can call scripts text/plain, which a browser refuses as a module.
    mimetypes.add_type("text/javascript", ".js")
    app = FastAPI(title="tableref", docs_url=None, redoc_url=None, openapi_url="/api/openapi.json")
    app.add_middleware(Guard, keys=keys)
    for kind in (InputError, RuleError, RequestValidationError, HTTPException, OSError, Exception):
        app.add_exception_handler(kind, _error_response)
    for section in sections:
        app.include_router(section.router, prefix=section.prefix)
    if home := sections[0].prefix:
        app.add_api_route("/", lambda: RedirectResponse(f"{home}/"), include_in_schema=False)
    app.mount("/static", StaticFiles(directory=SHARED_FILES))
    for section in sorted(sections, key=lambda section: -len(section.prefix)):
        app.mount(section.prefix, StaticFiles(directory=section.pages, html=True))
    return app


def _error_response(request: Request, error: Exception) -> JSONResponse:
    status, reason = _explain(error)
    return JSONResponse({"error": reason}, status)


def _explain(error: Exception) -> tuple[int, str]:
    match error:
        case HTTPException():
            return error.status_code, str(error.detail)
        case RequestValidationError():
            first = error.errors()[0]
            field = ".".join(str(part) for part in first["loc"][1:] if isinstance(part, str))
            return 400, f"{field or first['loc'][0]}: {first['msg']}"
        case IllegalError():
            return 409, str(error)
        case InputError() | RuleError():
            return 400, str(error)
        case OSError():
            return 507, f"{error.filename or 'The disk'}: {error.strerror or error}"
    return 500, "Something went wrong in tableref. The terminal has the details."
