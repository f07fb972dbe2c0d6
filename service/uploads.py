"""Reading a file that was opened in the page, with the readers of `adagm predict`.

Each file gets a process of its own. Run as a module, this is that process.
"""

import json
import logging
import re
import sys
import tempfile
from logging.handlers import BufferingHandler
from pathlib import Path
from typing import Any

from adagm.errors import AdagmError, InputError
from adagm.formats.reading import InputFile
from adagm.formats.records import BadRecord, Layout, Record
from adagm.formats.writing import inert_cell
from service.isolation import run_alone

MOST_RECORDS, MOST_CHARS = 2000, 30_000_000
_SUFFIXES = re.compile(r"(\.[A-Za-z\d]{1,8}){0,2}\Z")
_REMEDY = "tag it with 'adagm predict', or open a part of it"


def read_upload(content: bytes, name: str, text_column: str | None, seconds: float) -> bytes:
    """JSON with `documents`, `skipped` and `notices`; an `InputError` if it has no document."""
    suffixes = _SUFFIXES.search(name)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"upload{suffixes[0] if suffixes else ''}")
        path.write_bytes(content)
        job = json.dumps([str(path), name, text_column]).encode()
        return run_alone(__name__, job, seconds, _REMEDY)


def _read(file: InputFile) -> dict[str, Any]:
    notices = BufferingHandler(MOST_RECORDS)
    logging.getLogger("adagm").addHandler(notices)
    documents: list[dict[str, Any]] = []
    skipped: list[BadRecord] = []
    chars = 0
    for number, record in enumerate(file.records(), 1):
        if isinstance(record, BadRecord):
            skipped.append(record)
        else:
            documents.append(_document(record))
            chars += len(record.text) + sum(map(len, documents[-1]["cells"].values()))
        if number > MOST_RECORDS or chars > MOST_CHARS:
            raise InputError(
                f"it has over {MOST_RECORDS:,} records or {MOST_CHARS:,} characters: {_REMEDY}"
            )
    if not documents:
        raise InputError(skipped[0].problem if skipped else "it holds no documents")
    told = [notice.getMessage().replace(file.path.name, file.name, 1) for notice in notices.buffer]
    told = [notice.replace("give --encoding", "save it as UTF-8") for notice in told]
    return {"documents": documents, "skipped": list(map(str, skipped)), "notices": told}


def _document(record: Record) -> dict[str, Any]:
    cells = record.fields or {"id": record.id, "title": record.title}
    return {
        "place": record.place,
        "title": record.title,
        "text": record.text,
        "language": record.language,
        "columns": list(cells),  # JavaScript would put names such as "2024" first
        "cells": {name: inert_cell(value) for name, value in cells.items()},
    }


def _main() -> None:
    path, name, text_column = json.load(sys.stdin)
    try:
        read = _read(InputFile(Path(path), name, Layout(text_column=text_column)))
    except AdagmError as error:
        sys.stdout.buffer.write(str(error).replace(path, name).encode(errors="replace"))
        sys.exit(1)
    sys.stdout.buffer.write(json.dumps(read, ensure_ascii=False).encode(errors="replace"))


if __name__ == "__main__":
    _main()
