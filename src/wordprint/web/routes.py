"""The routes. Audio comes only as uploads, never as a path or an address."""

import base64
import io
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, BinaryIO

from fastapi import FastAPI, Form, HTTPException, Request, UploadFile
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse
from fastapi.staticfiles import StaticFiles

from wordprint import __version__
from wordprint.api import matching
from wordprint.api.champion_watcher import ChampionWatcher
from wordprint.base.errors import AudioError, WordprintError
from wordprint.inference.recogniser import Prediction
from wordprint.matching.practice import Difference
from wordprint.web.guards import Guards

_PAGE = Path(__file__).parent / "page"


@dataclass(frozen=True)
class Served:
    model: str | None
    words: list[str]
    synthetic: bool


@dataclass(frozen=True)
class Practised:
    attempt: str
    score: float
    differences: list[Difference]
    picture: str | None  # a PNG in base64, if asked for


def create_app(watcher: ChampionWatcher | None, hosts: Collection[str]) -> FastAPI:
    # FastAPI's own documentation pages load scripts from the web.
    app = FastAPI(title="wordprint", version=__version__, docs_url=None, redoc_url=None)
    app.add_middleware(Guards, hosts=hosts)
    app.add_exception_handler(WordprintError, _failure)
    app.add_exception_handler(RequestValidationError, _misuse)
    app.mount("/page", StaticFiles(directory=_PAGE))

    @app.get("/", include_in_schema=False)
    def page() -> FileResponse:
        return FileResponse(_PAGE / "index.html")

    @app.get("/model")
    def model() -> Served:
        """The version that `/predict` uses now."""
        if watcher is None:
            return Served(None, [], False)
        label, recogniser = watcher.current()
        return Served(label, recogniser.words, recogniser.card.synthetic == "all")

    @app.post("/predict")
    def predict(audio: list[UploadFile]) -> list[Prediction]:
        """The word in each recording. One that cannot be read has the status `error`."""
        if watcher is None:
            raise HTTPException(
                409, "no model is served; start with `wordprint serve --model NAME`"
            )
        return list(watcher.current()[1].predict([_named(file) for file in audio]))

    @app.post("/compare")
    def compare(a: UploadFile, b: UploadFile) -> matching.Comparison:
        """Whether two clips hold the same word."""
        if (comparison := matching.compare(_named(a), _named(b))).error:
            raise AudioError(comparison.error)
        return comparison

    @app.post("/search")
    def search(
        audio: UploadFile,
        query: list[UploadFile],
        top: Annotated[int | None, Form(ge=1, le=1000)] = None,
    ) -> list[matching.Hit]:
        """Where a recording has the word that the queries are examples of, best first."""
        hits = matching.search(
            _named(audio), query={query[0].filename or "query": map(_named, query)}, top=top
        )
        if hits.errors:
            raise AudioError(hits.errors[0])
        return list(hits)

    @app.post("/practice")
    def practice(
        attempt: UploadFile, reference: list[UploadFile], picture: Annotated[bool, Form()] = False
    ) -> Practised:
        """How close an attempt is to the references, and where it differs."""
        done = matching.practice(_named(attempt), reference=map(_named, reference))
        drawn = base64.b64encode(done.picture()).decode() if picture else None
        return Practised(done.attempt, done.score, done.differences, drawn)

    return app


class _Upload(io.BufferedReader):
    """An upload under the client's name for it, which is only ever shown."""

    name: Any = ""


def _named(upload: UploadFile) -> BinaryIO:
    file = _Upload(upload.file)  # type: ignore[arg-type]
    file.name = upload.filename or "upload"
    return file


def _failure(request: Request, error: Exception) -> JSONResponse:
    return JSONResponse({"detail": str(error)}, 422 if isinstance(error, AudioError) else 503)


def _misuse(request: Request, error: Any) -> JSONResponse:
    faults = (
        f"{fault['loc'][1:2] and fault['loc'][1]}: {fault['msg']}" for fault in error.errors()
    )
    return JSONResponse({"detail": "; ".join(faults)}, 422)
