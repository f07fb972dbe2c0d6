"""JSON Lines, or JSON that holds a record or lists of them, bare or inside an API's response."""

import json
from collections.abc import Generator, Iterator, Mapping, Sequence
from itertools import chain, islice
from pathlib import Path

from adagm.errors import InputError
from adagm.formats.columns import names_last_resort, names_of, names_role, plain
from adagm.formats.fields import make_record
from adagm.formats.limits import check_depth
from adagm.formats.records import BadRecord, Layout, Record
from adagm.formats.scanner import DECODER, ERRORS, Scanner, cause
from adagm.formats.streams import open_text, read_lines

Found = tuple[int, object]
"""A line's number, and the value there or an `InputError`."""

_WRAPPERS = names_of(
    "items, results, result, result list, records, data, documents, docs, papers, articles, "
    "entries, works, message, response"
)
_PARTS_OF_RECORDS = names_of("reference, references, citations, bibliography")
_LONGEST_SNIFFED_LINE = 1 << 23
_DEEPEST_WRAPPER = 4
_SAMPLE = 20


def read(path: Path, name: str, layout: Layout) -> Iterator[Record | BadRecord]:
    with open_text(path, layout) as file:
        lines = map(str.strip, iter(lambda: file.readline(_LONGEST_SNIFFED_LINE), ""))
        first = list(islice(filter(None, lines), 5))
    if not first:
        raise InputError("the file is empty")
    runs_on = len(first) == 1 or first[0].endswith(("[", "{", ","))
    by_line = not runs_on and any(line[0] + line[-1] == "{}" for line in first)
    for line, value in _lines(path, layout) if by_line else _stream(path, layout):
        for inner in _unwrapped(value, layout):
            yield _record(f"{name}:{line}", inner, layout)


def _lines(path: Path, layout: Layout) -> Iterator[Found]:
    for number, line in enumerate(read_lines(path, layout), 1):
        if text := line.lstrip("\ufeff").strip():
            try:
                yield number, DECODER.decode(text)
            except ERRORS as error:
                yield number, cause(error)


def _stream(path: Path, layout: Layout) -> Iterator[Found]:
    with open_text(path, layout) as file:
        scanner = Scanner(file)
        try:
            while opening := scanner.peek():
                line = scanner.line
                if opening == "[":
                    yield from _elements(scanner, layout)
                elif (fields := (yield from _object(scanner, layout, 0))) is not None:
                    yield line, fields
        except ERRORS as error:
            yield scanner.line, InputError(f"{cause(error)}. Nothing after it is read")


def _elements(scanner: Scanner, layout: Layout) -> Iterator[Found]:
    """After a broken record, goes on at the next that has fields like the last sound one's."""
    last: Mapping[str, object] = {}

    def is_alike(fields: Mapping[str, object]) -> bool:
        if last:
            return 2 * len(last.keys() & fields) > min(len(last), len(fields) + 2)
        return names_role(fields, "text", layout)

    for _ in scanner.members("[", "]"):
        line = scanner.line
        try:
            found: Found | None = line, scanner.value()
        except ERRORS as error:
            found = scanner.skip_to(is_alike)
            after = f"Going on at line {found[0]}" if found else "No record follows it"
            yield line, InputError(f"{cause(error)}. {after}")
        if found:
            last = found[1] if isinstance(found[1], dict) else last
            yield found


def _object(
    scanner: Scanner, layout: Layout, depth: int
) -> Generator[Found, None, dict[str, object] | None]:
    """Yields the records that an object wraps. If it wraps none, returns its own fields."""
    fields: dict[str, object] = {}
    own: dict[str, object] = {}  # its first title and its first text
    titles: list[Found] = []
    wraps = False
    for _ in scanner.members("{", "}"):
        key = str(scanner.value())
        scanner.expect(":")
        opening, is_wrapper = scanner.peek(), plain(key) in _WRAPPERS
        if opening == "{" and is_wrapper and depth < _DEEPEST_WRAPPER and not own:
            fields[key] = yield from _object(scanner, layout, depth + 1)
            wraps |= fields[key] is None
        elif opening == "[" and (is_wrapper or not (depth or _is_part(key, layout))):
            elements = _elements(scanner, layout)
            listed = list(islice(elements, _SAMPLE))
            if _are_records([value for _, value in listed], own, is_wrapper, layout):
                wraps = True
                yield from chain(listed, elements)
            else:
                listed += elements
                yield from (found for found in listed if isinstance(found[1], InputError))
                fields[key] = [value for _, value in listed if not isinstance(value, InputError)]
                titles += listed if listed and _roles(listed[0][1], layout) else []
        else:
            fields[key] = scanner.value()
        if key in fields and _roles(own | {key: None}, layout) > _roles(own, layout):
            own[key] = None
    if titles and not wraps and not names_role(fields, "text", layout):
        wraps = True
        yield from titles
    return None if wraps else fields


def _roles(value: object, layout: Layout) -> int:
    """How many of title and text it has."""
    names = value if isinstance(value, dict) else ()
    return names_role(names, "title", layout) + names_role(names, "text", layout)


def _is_part(key: str, layout: Layout) -> bool:
    return plain(key) in _PARTS_OF_RECORDS or names_role([key], "keyphrases", layout)


def _are_records(
    values: Sequence[object], owner: Mapping[str, object], is_wrapper: bool, layout: Layout
) -> bool:
    """Whether a list is what its owner is there for, unlike a paper's sections or its authors."""
    objects = [value for value in values if isinstance(value, dict)]
    if _roles(owner, layout) < 2 and any(names_role(each, "text", layout) for each in objects):
        return True
    return is_wrapper and any(
        _roles(each, layout) >= _roles(owner, layout)
        and (_roles(each, layout) or names_last_resort(each))
        for each in objects
    )


def _unwrapped(value: object, layout: Layout, depth: int = 0) -> Sequence[object]:
    """The records in a response that was read whole, as one of many. Else the value itself."""
    if isinstance(value, dict) and depth < _DEEPEST_WRAPPER and not _roles(value, layout):
        for inner in (value[key] for key in value if plain(key) in _WRAPPERS):
            listed = inner if isinstance(inner, list) else _unwrapped(inner, layout, depth + 1)
            if _are_records(listed, {}, True, layout) or not (listed or names_last_resort(value)):
                return listed
    return [value]


def _record(place: str, value: object, layout: Layout) -> Record | BadRecord:
    try:
        check_depth(value)
    except InputError as error:
        value = error
    if isinstance(value, InputError):
        return BadRecord(place, str(value))
    if isinstance(value, str):
        value = {"text": value}
    if not isinstance(value, dict):
        return BadRecord(place, f"expected an object, not {json.dumps(value)[:40]}")
    return make_record(place, value, layout)
