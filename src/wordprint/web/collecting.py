"""The routes of Teach and Review, which exist only with `--collect`."""

from typing import Annotated

from fastapi import FastAPI, Form, Response, UploadFile

from wordprint.api.collection import Collection, Heard, Take
from wordprint.web.service import Service
from wordprint.web.uploads import named


def add_routes(app: FastAPI, service: Service, collection: Collection) -> None:
    @app.post("/teach")
    async def teach(
        word: Annotated[str, Form()], speaker: Annotated[str, Form()], audio: UploadFile
    ) -> list[Take]:
        """Save a recording of a word, cut into its takes if it has several."""
        return await service.work(collection.teach, word, speaker, named(audio))

    @app.get("/takes")
    def takes() -> list[Take]:
        """The clips that have been taught or marked, newest first."""
        return collection.takes()

    @app.get("/review")
    def review() -> list[Heard]:
        """What the model detected or nearly detected, and no one has marked yet."""
        return collection.unreviewed()

    @app.get("/clips/{clip}", response_class=Response)
    def sound(clip: str) -> Response:
        """A kept clip, as a WAV."""
        return Response(
            collection.sound(clip), media_type="audio/wav", headers={"Cache-Control": "no-store"}
        )

    @app.post("/clips/{clip}")
    def mark(clip: str, word: Annotated[str | None, Form()] = None) -> Take:
        """Mark a clip as a word or, with no `word`, as none."""
        return collection.mark(clip, word)

    @app.delete("/clips/{clip}", status_code=204)
    def discard(clip: str) -> None:
        collection.discard(clip)
