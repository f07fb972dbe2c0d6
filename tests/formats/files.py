"""Saving a file, and reading it as a user's would be."""

from pathlib import Path

from adagm.formats.reading import find_files
from adagm.formats.records import BadRecord, Layout

EXPORTS = Path(__file__).with_name("exports")
"""Invented records in the shapes that real tools export."""


def read(path, **layout):
    return [record for file in find_files([path], Layout(**layout)) for record in file.records()]


def rows(path, **layout):
    return [
        str(r) if isinstance(r, BadRecord) else (r.id, r.title, r.text, r.keyphrases)
        for r in read(path, **layout)
    ]


def titles(path, **layout):
    return [r.problem if isinstance(r, BadRecord) else r.title for r in read(path, **layout)]
