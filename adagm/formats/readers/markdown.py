"""Markdown as one document, with the title, abstract, keywords and year of its front matter."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import yaml
from markdown_it import MarkdownIt

from adagm.formats.fields import make_record
from adagm.formats.limits import check_expansion, too_deep
from adagm.formats.readers.html import title_and_text
from adagm.formats.records import Layout, Record
from adagm.formats.streams import read_whole

_FRONT_MATTER = re.compile(r"\s*+---[ \t]*\n(.*?)^(?:---|\.\.\.)[ \t]*$", re.DOTALL | re.MULTILINE)
_KNOWN = "title abstract summary description keywords tags date year lang language".split()
_SIMPLE_FIELD = re.compile(r"""^([\w-]+):[ \t]*["']?(.*?)["']?$""", re.MULTILINE)


def read(path: Path, name: str, layout: Layout) -> Iterator[Record]:
    source, stated = read_whole(path, layout), {}
    if (front := _FRONT_MATTER.match(source)) and (stated := _fields(front[1])):
        source = source[front.end() :]
    heading, text = title_and_text(MarkdownIt().enable("table").render(source))
    known = {key: value for key, value in stated.items() if key in _KNOWN and _is_flat(value)}
    aliased = (part for value in known.values() if isinstance(value, list) for part in value)
    check_expansion(path.stat().st_size, sum(map(len, aliased)))
    record = make_record(name, {"title": ""} | known, Layout())
    assert isinstance(record, Record)
    title = record.title.strip() or heading
    parts = (record.text, "" if heading == title else heading, text)
    text = "\n\n".join(filter(None, map(str.strip, parts)))
    yield replace(record, id=name, title=title, text=text, fields={}, columns=None)


def _fields(front: str) -> dict[str, object]:
    """Nothing for prose between two rules. Every value stays text."""
    try:
        stated = yaml.load(front, yaml.BaseLoader)
    except yaml.YAMLError:  # as in "title: Salt: a history", which many site generators accept
        stated = dict(_SIMPLE_FIELD.findall(front))
    except RecursionError:
        raise too_deep() from None
    if not isinstance(stated, dict):
        return {}
    return {key.lower(): value for key, value in stated.items()}


def _is_flat(value: object) -> bool:
    return all(isinstance(part, str) for part in (value if isinstance(value, list) else [value]))
