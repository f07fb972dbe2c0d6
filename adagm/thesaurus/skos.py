"""SKOS and SKOS-XL. The parser is given text alone, and follows no import, link or entity."""

import re
from collections import Counter, defaultdict
from itertools import accumulate
from pathlib import Path

from pyoxigraph import Literal, RdfFormat, parse

from adagm.errors import InputError
from adagm.formats.limits import check_expansion
from adagm.formats.records import Layout
from adagm.formats.streams import open_text
from adagm.thesaurus.concepts import Kind
from adagm.thesaurus.entries import Entry

_SKOS, _XL = "http://www.w3.org/2004/02/skos/core#", "http://www.w3.org/2008/05/skos-xl#"
_TYPE = "http://www.w3.org/1999/02/22-rdf-syntax-ns#type"
_OWL, _TERMS = "http://www.w3.org/2002/07/owl#", "http://purl.org/dc/terms/"
_KINDS = {"prefLabel": Kind.PREFERRED, "altLabel": Kind.ALTERNATIVE, "hiddenLabel": Kind.HIDDEN}
_LABELS = {space + name: kind for space in (_SKOS, _XL) for name, kind in _KINDS.items()}
_PLAIN_LABEL = "http://www.w3.org/2000/01/rdf-schema#label"
_NO_CONCEPTS = {
    *(_SKOS + name for name in ("ConceptScheme", "Collection", "OrderedCollection")),
    *(_OWL + name for name in ("Ontology", "ObjectProperty", "DatatypeProperty")),
    "http://purl.org/iso25964/skos-thes#ThesaurusArray",
    "http://purl.org/iso25964/skos-thes#ConceptGroup",
}
_DECLARATION = re.compile(r"\A[\s\ufeff]*(?:<\?xml\b.*?\?>)?")
_NO_BASE = "file:///"
_ENTITY = re.compile(r"<!ENTITY[\s%]*+([^\s<]++)([^<]*+)")
_REFERENCE = re.compile(r"&([^\s&;]++);")
_XML_LEVELS = re.compile(
    r"(?P<open><(?![/!?]))|(?P<close></|/>)|<!--.*?(?:-->|\Z)|<!\[CDATA\[.*?(?:\]\]>|\Z)", re.DOTALL
)
_TURTLE_LEVELS = re.compile(r"(?P<open><<\()|(?P<close>\)>>)")
_DEEPEST = 256
_LONGEST_URI = _LONGEST_NOTE = 2000


def read_skos(path: Path, layout: Layout, is_xml: bool) -> list[Entry]:
    with open_text(path, layout) as file:
        text = file.read()
    syntax = RdfFormat.RDF_XML if is_xml else RdfFormat.TURTLE  # of which N-Triples is a part
    text = _DECLARATION.sub("", text) if is_xml else text.lstrip("\ufeff")  # it is decoded by now
    if (
        is_xml
        and re.search(r"<(?:\w+:)?RDF\b", text)
        and not re.search(r"</(?:\w+:)?RDF\s*>", text)
    ):
        raise InputError("not valid RDF/XML: it is cut short")
    _check_depth(text, _XML_LEVELS if is_xml else _TURTLE_LEVELS)
    if is_xml:
        _check_entities(text)
    graph = _Graph()
    try:
        for triple in parse(text, syntax, base_iri=_NO_BASE, lenient=True):
            graph.add(_name(triple.subject), triple.predicate.value, triple.object)
    except SyntaxError as error:
        raise InputError(f"not valid {syntax.name}: {error.msg}") from None
    if entries := graph.concepts():
        return entries
    raise InputError("it holds no skos:Concept")


def _check_depth(text: str, levels: re.Pattern[str]) -> None:
    """Deep elements slow the parser down, and deep triples overflow its stack."""
    steps = ((m.lastgroup == "open") - (m.lastgroup == "close") for m in levels.finditer(text))
    if max(accumulate(steps), default=0) > _DEEPEST:
        raise InputError(f"it is nested deeper than the limit of {_DEEPEST} levels")


def _check_entities(text: str) -> None:
    """The parser expands those that the file defines, without a limit."""
    sizes: Counter[str] = Counter()

    def added(source: str) -> int:
        return sum(sizes[found[1]] for found in _REFERENCE.finditer(source))

    for name, value in _ENTITY.findall(text):
        sizes[name] += len(value) + added(value)
        check_expansion(len(text), sizes[name])
    check_expansion(len(text), added(text))


class _Graph:
    def __init__(self) -> None:
        self._entries = defaultdict[str, Entry](Entry)
        self._typed: dict[str, bool] = {}
        """Whether a resource's type makes it a concept, or rules that out."""
        self._forms: dict[str, Literal] = {}
        self._linked_labels: list[tuple[str, str, Kind]] = []
        self._plain_labels: list[tuple[str, Literal]] = []

    def add(self, subject: str, predicate: str, value: object) -> None:
        if isinstance(value, Literal):
            self._add_text(subject, predicate, value)
        else:
            self._add_link(subject, predicate, _name(value))

    def concepts(self) -> list[Entry]:
        """Files often leave the type to be inferred, or take it from deprecated concepts."""
        entries = self._entries
        for name, label, kind in self._linked_labels:
            if form := self._forms.get(label):
                entries[name].add(form.value, form.language, kind)
        concepts = {
            name: entry
            for name, entry in entries.items()
            if self._typed.get(name, bool(entry.labels) or entry.deprecated)
        }
        unlabelled = {name for name, entry in concepts.items() if not entry.labels}
        for name, text in self._plain_labels:
            if name in unlabelled:
                concepts[name].add(text.value, text.language, Kind.PREFERRED)
        for name, entry in concepts.items():
            entry.uri = None if name.startswith("_:") else name
        return [entry for entry in concepts.values() if entry.uri or entry.labels]

    def _add_text(self, subject: str, predicate: str, text: Literal) -> None:
        if predicate in _LABELS:
            self._entries[subject].add(text.value, text.language, _LABELS[predicate])
        elif predicate == f"{_XL}literalForm":
            self._forms[subject] = text
        elif predicate == _PLAIN_LABEL:
            self._plain_labels.append((subject, text))
        elif predicate == f"{_SKOS}notation":
            self._entries[subject].notation = self._entries[subject].notation or text.value
        elif predicate in (f"{_SKOS}definition", f"{_SKOS}scopeNote"):
            entry = self._entries[subject]
            entry.note = f"{entry.note} {text.value}"[:_LONGEST_NOTE]
        elif predicate == f"{_OWL}deprecated":
            self._entries[subject].deprecated = text.value.strip().lower() in ("true", "1")

    def _add_link(self, subject: str, predicate: str, other: str) -> None:
        if predicate in _LABELS:
            self._linked_labels.append((subject, other, _LABELS[predicate]))
        elif predicate == _TYPE and other == f"{_SKOS}Concept":
            self._typed[subject] = True
            self._entries.setdefault(subject, Entry())
        elif predicate == _TYPE and other in _NO_CONCEPTS:
            self._typed.setdefault(subject, False)
        elif predicate == f"{_SKOS}broader":
            self._entries[subject].broader.append(other)
        elif predicate == f"{_SKOS}narrower":
            self._entries[other].broader.append(subject)
        elif predicate == f"{_SKOS}related":
            self._entries[subject].related.append(other)
        elif predicate == f"{_TERMS}isReplacedBy":
            self._entries[subject].replaced_by.append(other)
        elif predicate == f"{_TERMS}replaces":
            self._entries[other].replaced_by.append(subject)


def _name(node: object) -> str:
    """A URI that is relative, in a file that has no base, stays as it is written."""
    if len(name := str(node)) > _LONGEST_URI:
        raise InputError(f"{name[:40]}... is longer than the limit of {_LONGEST_URI:,} characters")
    return name.strip("<>").removeprefix(_NO_BASE)
