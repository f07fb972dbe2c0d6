"""Telling the user what was decided about their files."""

import logging
import unicodedata
from collections.abc import Hashable

_told: set[tuple[Hashable, str]] = set()


def tell(name: str, message: str, scope: Hashable) -> None:
    """Once in a scope, since files are read twice where their records are counted first."""
    if (scope, message) not in _told:
        _told.add((scope, message))
        logging.getLogger("adagm").warning("%s", printable(f"{name}: {message}"))


def printable(text: str) -> str:
    """Without the control characters by which a file could command the terminal."""
    return "".join(" " if unicodedata.category(c) in ("Cc", "Cs") else c for c in text)
