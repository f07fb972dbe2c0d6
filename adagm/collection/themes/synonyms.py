"""The user's own synonyms: a theme a line, or a VOSviewer thesaurus file."""

import csv
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from adagm.collection.themes.documents import one_line
from adagm.collection.themes.keys import KeyOf
from adagm.collection.themes.mentions import Spelling
from adagm.errors import InputError
from adagm.formats.records import Layout
from adagm.formats.streams import read_lines

_DELIMITERS = "\t;；|,，、"
_HEADER = ("label", "replace by")


class Rule(NamedTuple):
    term: str
    theme: str
    """Empty to leave the term out."""
    place: str


class Synonyms:
    """Rules that do not contradict each other, each followed to its end."""

    def __init__(self, rules: Iterable[Rule]) -> None:
        self._rules: dict[str, Rule] = {}
        for term, theme, place in rules:
            rule = Rule(one_line(term), one_line(theme), place)
            first = self._rules.setdefault(rule.term.casefold(), rule)
            if first.theme.casefold() != rule.theme.casefold():
                raise InputError(f"{place}: {_said(rule)}, but at {first.place} {_said(first)}")
        self._themes = {term: self._last_theme(rule) for term, rule in self._rules.items()}

    def apply(
        self, spellings: Collection[Spelling], key_of: KeyOf, languages: Collection[str | None]
    ) -> tuple[dict[Spelling, str], list[str]]:
        """The theme of each spelling that a rule covers, and the terms that cover none."""

        def keys(term: str) -> list[str]:
            return sorted({key_of(term, language) for language in languages})

        named: dict[str, str] = {}  # "heat pump" and "Heat pumps" name one theme
        names = {
            theme: theme and named.setdefault(keys(theme)[0], theme)
            for theme in self._themes.values()
        }
        terms = [(theme, name) for theme, name in names.items() if theme]
        terms += [(rule.term, names[self._themes[term]]) for term, rule in self._rules.items()]
        by_text = {term.casefold(): name for term, name in terms}
        by_key = {key: name for term, name in terms for key in keys(term)}
        chosen = {
            spelling: name
            for spelling in spellings
            if (name := by_text.get(spelling.text.casefold(), by_key.get(spelling.key))) is not None
        }
        met = {form for text, key in chosen for form in (text.casefold(), key)}
        return chosen, [
            rule.term
            for term, rule in self._rules.items()
            if met.isdisjoint([term, *keys(rule.term)])
        ]

    def _last_theme(self, rule: Rule) -> str:
        passed = [rule]
        while (following := self._rules.get(rule.theme.casefold(), rule)) is not rule:
            if following in passed:
                circle = " → ".join(repr(step.term) for step in (*passed, following))
                raise InputError(f"{rule.place}: the synonyms go in a circle: {circle}")
            passed.append(rule := following)
        return rule.theme


def rules_of(groups: Mapping[str, Iterable[str]]) -> Iterator[Rule]:
    """From each theme's name to its synonyms."""
    for theme, terms in groups.items():
        for term in [terms] if isinstance(terms, str) else terms:
            yield Rule(term, theme, f"merge[{theme!r}]")


def read_rules(path: Path) -> list[Rule]:
    """A file with VOSviewer's header is its thesaurus. Any other lists a theme a line."""
    try:
        lines = [(f"{path}:{n}", line) for n, line in enumerate(read_lines(path, Layout()), 1)]
    except (InputError, OSError, UnicodeError) as error:
        raise InputError(f"{path}: {error}") from None
    for index, (place, line) in enumerate(lines):
        delimiter = _delimiter(line)
        header = [name.strip().strip("\"'").casefold() for name in line.split(delimiter)]
        if set(header).issuperset(_HEADER):
            if any(all(cells[:2]) and cells[1:] for _, cells in _rows(lines[:index], delimiter)):
                raise InputError(f"{place}: the header has rows above it: move it to the top")
            return list(_thesaurus(_rows(lines[index + 1 :], delimiter), header))
    if rules := list(_groups(_rows(lines, _delimiter("".join(line for _, line in lines))))):
        return rules
    raise InputError(f"{path} holds no synonyms")


def _delimiter(text: str) -> str:
    return next((mark for mark in _DELIMITERS if mark in text), "\t")


def _rows(lines: Sequence[tuple[str, str]], delimiter: str) -> Iterator[tuple[str, list[str]]]:
    for place, line in lines:
        reader = csv.reader(
            [line.rstrip()], delimiter=delimiter, skipinitialspace=True, strict=True
        )
        try:
            cells = [cell.strip() for cell in next(reader)]
        except csv.Error as error:
            raise InputError(f"{place}: a quote is out of place ({error})") from None
        if any(cells):
            yield place, cells


def _thesaurus(rows: Iterable[tuple[str, list[str]]], header: list[str]) -> Iterator[Rule]:
    for place, cells in rows:
        if any(cells[len(header) :]):
            raise InputError(f"{place}: more cells than the header has: is a delimiter unquoted?")
        row = dict(zip(header, cells, strict=False))
        term, theme = (row.get(name, "") for name in _HEADER)
        if not term:
            raise InputError(f"{place}: the label is empty")
        yield Rule(term, theme, place)


def _groups(rows: Iterable[tuple[str, list[str]]]) -> Iterator[Rule]:
    for place, (theme, *terms) in rows:
        if not theme or not any(terms):
            raise InputError(
                f"{place}: expected a theme and its synonyms, as in 'heat pump; ASHP', with the "
                "same separator on every line, or VOSviewer's header: 'label', a tab, 'replace by'"
            )
        yield from (Rule(term, theme, place) for term in terms if term)


def _said(rule: Rule) -> str:
    return f"{rule.term!r} " + (f"becomes {rule.theme!r}" if rule.theme else "is left out")
