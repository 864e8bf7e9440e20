"""The application: its routes, its page, and how a failure is answered."""

from collections.abc import Collection
from pathlib import Path
from typing import Any

from fastapi import FastAPI, HTTPException, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse

from wordprint import __version__
from wordprint.api.collection import LabelError
from wordprint.base.errors import AudioError, WordprintError
from wordprint.base.install import missing_install
from wordprint.web import collecting, matching, recognition
from wordprint.web.guards import Guards
from wordprint.web.service import NotServedError, Service

_PAGE = Path(__file__).parent / "page"
# Not `mimetypes`, which on Windows believes whatever the registry says.
_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
_CODES = {AudioError: 422, LabelError: 422, NotServedError: 409, FileNotFoundError: 404}


def create_app(service: Service, hosts: Collection[str]) -> FastAPI:
    # FastAPI's own documentation pages load scripts from the web.
    app = FastAPI(title="wordprint", version=__version__, docs_url=None, redoc_url=None)
    app.add_middleware(Guards, hosts=hosts, metrics=service.metrics)
    for kind in WordprintError, OSError, ModuleNotFoundError:
        app.add_exception_handler(kind, _failure)
    app.add_exception_handler(RequestValidationError, _misuse)
    recognition.add_routes(app, service)
    matching.add_routes(app, service)
    if service.collection:
        collecting.add_routes(app, service, service.collection)
    files = {path.name: path for path in _PAGE.iterdir() if path.suffix in _TYPES}

    @app.get("/", include_in_schema=False)
    @app.get("/page/{name}", include_in_schema=False)
    async def page(name: str = "index.html") -> FileResponse:
        if name not in files:
            raise HTTPException(404)
        return FileResponse(
            files[name],
            media_type=_TYPES[files[name].suffix],
            headers={"Cache-Control": "no-cache"},
        )

    return app


def _failure(request: Request, error: Exception) -> JSONResponse:
    code = next((code for kind, code in _CODES.items() if isinstance(error, kind)), 503)
    detail = missing_install(error) if isinstance(error, ModuleNotFoundError) else error
    return JSONResponse({"detail": str(detail)}, code)


def _misuse(request: Request, error: Any) -> JSONResponse:
    faults = (
        f"{fault['loc'][1:2] and fault['loc'][1]}: {fault['msg']}" for fault in error.errors()
    )
    return JSONResponse({"detail": "; ".join(faults)}, 422)
