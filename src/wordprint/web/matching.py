"""The routes that need no model: compare, practise, search, and a clip's decoded sound."""

import base64
from dataclasses import dataclass
from typing import Annotated, BinaryIO

from fastapi import FastAPI, Form, Response, UploadFile

from wordprint.api import matching
from wordprint.audio.wav import to_wav
from wordprint.base.errors import AudioError
from wordprint.matching.frames import read_word, thresholds
from wordprint.matching.practice import Chart, Difference, chart
from wordprint.web import searching
from wordprint.web.service import Service
from wordprint.web.uploads import named


@dataclass(frozen=True)
class Compared(matching.Comparison):
    threshold: float = 0  # the score above which two clips count as the same word


@dataclass(frozen=True)
class Practised:
    attempt: str
    score: float
    differences: list[Difference]
    picture: str | None  # a PNG in base64, if asked for
    chart: Chart | None  # the same as numbers, if asked for


def add_routes(app: FastAPI, service: Service) -> None:
    searching.add_route(app, service)

    @app.post("/compare")
    async def compare(a: UploadFile, b: UploadFile) -> Compared:
        """Whether two clips hold the same word."""
        return await service.work(_compare, named(a), named(b))

    @app.post("/practice")
    async def practice(
        attempt: UploadFile,
        reference: list[UploadFile],
        picture: Annotated[bool, Form()] = False,
        chart: Annotated[bool, Form()] = False,
    ) -> Practised:
        """How close an attempt is to the references, and where it differs."""
        references = [named(file) for file in reference]
        return await service.work(_practise, named(attempt), references, picture, chart)

    @app.post("/sound", response_class=Response)
    async def sound(audio: UploadFile) -> Response:
        """The word in a clip as the server hears it, as a WAV; or the reason that it has none."""
        clip = await service.work(read_word, named(audio))
        return Response(to_wav(clip.around_word(0.3).samples), media_type="audio/wav")


def _compare(a: BinaryIO, b: BinaryIO) -> Compared:
    for which, clip in ("first", a), ("second", b):
        try:
            read_word(clip)  # one at a time, so that two long ones are not in memory together
        except AudioError as error:
            raise AudioError(f"the {which} clip, {error}") from None
    return Compared(**vars(matching.compare(a, b)), threshold=thresholds().same)


def _practise(
    attempt: BinaryIO, references: list[BinaryIO], drawn: bool, charted: bool
) -> Practised:
    done = matching.practice(attempt, reference=references)
    picture = base64.b64encode(done.picture()).decode() if drawn else None
    return Practised(
        done.attempt,
        done.score,
        done.differences,
        picture,
        chart(done.alignment) if charted else None,
    )
