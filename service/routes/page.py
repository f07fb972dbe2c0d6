"""The page: its own files, and the reading of those that are opened in it."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from fastapi import FastAPI, Request, Response

from service.bodies import JSON, media_type
from service.routes import OPEN
from service.state import State
from service.uploads import read_upload

_FOLDER = Path(__file__).parents[1] / "page"
_MEDIA_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css"}
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:",
    "Cache-Control": "no-cache",
}
_LONGEST_NAME = 200


def add_routes(app: FastAPI, state: State) -> None:
    for file in sorted(_FOLDER.iterdir()):
        if file.suffix in _MEDIA_TYPES:
            path = "/" + file.name.removesuffix("index.html")
            send = _static(file.read_bytes(), _MEDIA_TYPES[file.suffix])
            app.get(path, tags=OPEN, include_in_schema=False)(send)

    @app.post("/page/read", include_in_schema=False)
    async def read(request: Request) -> Response:
        media_type(request, "application/octet-stream")  # which no other site's form can send
        reader = partial(
            read_upload,
            name=request.query_params.get("name", "file")[-_LONGEST_NAME:],
            text_column=request.query_params.get("text_column") or None,
            seconds=state.settings.deadline_seconds,
        )
        content = await state.bodies.read(request)
        return Response(await state.bodies.parse(reader, content, slow=True), media_type=JSON)


def _static(content: bytes, kind: str) -> Callable[[], Response]:
    return lambda: Response(content, headers=_HEADERS, media_type=kind)
