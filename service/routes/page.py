"""The page to try the service in."""

from collections.abc import Callable
from pathlib import Path

from fastapi import FastAPI, Response

from service.routes import OPEN
from service.state import State

_FOLDER = Path(__file__).parents[1] / "page"
_FILES = {
    "/": ("index.html", "text/html"),
    "/page.js": ("page.js", "text/javascript"),
    "/page.css": ("page.css", "text/css"),
}
_POLICY = {"Content-Security-Policy": "default-src 'self'; img-src data:"}


def add_routes(app: FastAPI, state: State) -> None:
    for path, (name, media_type) in _FILES.items():
        send = _static((_FOLDER / name).read_bytes(), media_type)
        app.get(path, tags=OPEN, include_in_schema=False)(send)


def _static(content: bytes, media_type: str) -> Callable[[], Response]:
    return lambda: Response(content, headers=_POLICY, media_type=media_type)
