"""A Word document's title and prose, as it reads with its tracked changes accepted."""

from collections.abc import Iterator
from pathlib import Path

import mammoth

from adagm.formats.limits import check_archive, check_length
from adagm.formats.readers.html import title_and_text
from adagm.formats.records import Layout, Record
from adagm.formats.streams import open_seekable

# The first h1 becomes the title, so the Title style alone makes one.
_STYLES = """
p.Title => h1:separator(' ')
p[style-name='Title'] => h1:separator(' ')
p.Heading1 => h2:fresh
p[style-name='Heading 1'] => h2:fresh
p[style-name^='toc '] => !
"""


def read(path: Path, name: str, layout: Layout) -> Iterator[Record]:
    with open_seekable(path) as file:
        sizes = check_archive(file)
        check_length(sum(sizes[part] for part in sizes if part.endswith(".xml")), "its XML")
        page = mammoth.convert_to_html(file, style_map=_STYLES, convert_image=lambda image: [])
    yield Record(name, name, *title_and_text(page.value))
