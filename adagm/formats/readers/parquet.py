"""Parquet, a few rows at a time."""

from collections.abc import Iterator
from pathlib import Path

from pyarrow.parquet import ParquetFile

from adagm.formats.columns import find_columns
from adagm.formats.fields import make_record
from adagm.formats.limits import check_expansion
from adagm.formats.records import BadRecord, Layout, Record
from adagm.formats.streams import open_seekable

_BATCH_ROWS = 64


def read(path: Path, name: str, layout: Layout) -> Iterator[Record | BadRecord]:
    with open_seekable(path) as file:
        table = ParquetFile(file, buffer_size=1 << 20, pre_buffer=False)
        groups = map(table.metadata.row_group, range(table.num_row_groups))
        check_expansion(path.stat().st_size, sum(group.total_byte_size for group in groups))
        columns = find_columns(tuple(table.schema_arrow.names), layout)
        batches = table.iter_batches(_BATCH_ROWS, use_threads=False)
        rows = (row for batch in batches for row in batch.to_pylist(maps_as_pydicts="lossy"))
        for number, row in enumerate(rows, 1):
            fields = {column: _plain(value) for column, value in row.items()}
            yield make_record(f"{name}:{number}", fields, layout, columns)


def _plain(value: object) -> object:
    """Older writers store text as bytes. Dates and decimals become text too."""
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    return value if isinstance(value, str | int | float | list | dict | None) else str(value)
