"""Finding the id, title, text, keyphrases and year among a record's named fields."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from adagm.errors import InputError
from adagm.formats.records import Columns, Layout


@lru_cache(maxsize=4096)
def plain(name: str) -> str:
    return "".join(filter(str.isalnum, name.casefold())) or name


def names_of(listing: str) -> tuple[str, ...]:
    return tuple(map(plain, listing.split(",")))


# Likeliest first. They cover Scopus, Web of Science, IEEE Xplore, Zotero, PubMed, ERIC, OpenAlex,
# Crossref, RIS and KP20k.
_USUAL_NAMES = {
    "id": names_of(
        "id, eid, ut unique wos id, ut, key, citation key, record id, document id, doc id, "
        "paper id, identifier, accession number, pmid, doi, oid"
    ),
    "title": names_of(
        "title, article title, document title, ti, paper title, item title, primary title, "
        "titles, dc title, headline"
    ),
    "text": names_of(
        "abstract, abstract note, ab, abstracts, abstract text, abstract inverted index, text, "
        "summary, description, dc description, body, content, full text, notes abstract, "
        "document, src"
    ),
    "keyphrases": names_of(
        "keyphrases, author keywords, keywords, keyword, keyphrase, de, manual tags, tags, trg, "
        "tgt, keywords display name, ot"
    ),
    "year": names_of(
        "year, publication year, py, pub year, year published, dp, publication date, issued, "
        "date published, published, published at, cover date, early access date, ea, date, "
        "dc date, created, created at"
    ),
    "language": names_of("language, lang"),
}
# These often name something else, such as a person or a category, so they count for less.
_LAST_RESORT_TITLES = names_of("display name, subject, name")
_FULLER_THAN_SUMMARY = names_of("description, body, content")


def _wanted(role: str, layout: Layout) -> Sequence[str]:
    named = getattr(layout, f"{role}_column", None)
    return [plain(named)] if named else _USUAL_NAMES[role]


def names_role(names: Iterable[str], role: str, layout: Layout) -> bool:
    return not set(map(plain, names)).isdisjoint(_wanted(role, layout))


def names_last_resort(names: Iterable[str]) -> bool:
    return not set(map(plain, names)).isdisjoint(_LAST_RESORT_TITLES)


def header_strength(cells: Sequence[str], layout: Layout) -> float:
    """How many roles a row names, or 0 if it names neither a title nor a text."""
    names = [cell for cell in cells if len(cell) < 200]
    title, text, *others = (
        names_role(names, role, layout) for role in ("title", "text", "id", "keyphrases")
    )
    document = (title or names_last_resort(names) / 2) + text
    return document and document + sum(others) / (1 if document >= 1 else 8)


@lru_cache(maxsize=1024)
def find_columns(names: tuple[str, ...], layout: Layout) -> Columns:
    if {"TI", "ID"} <= set(names) and {"UT", "DE"} & set(names) and not layout.id_column:
        ids = tuple(name for name in names if name != "ID")  # Web of Science's Keywords Plus
    else:
        ids = names
    identifier, title = _one("id", ids, layout), _one("title", names, layout)
    text, keyphrases = _one("text", names, layout), _one("keyphrases", names, layout)
    texts = tuple(dict.fromkeys([text, *_among(names, _wanted("text", layout))])) if text else ()
    if title is None:
        fuller = _among(texts, _FULLER_THAN_SUMMARY)
        free = [name for name in names if name not in (identifier, keyphrases, *texts)]
        title = next(iter(_among(free, _LAST_RESORT_TITLES)), None)
        if text and plain(text) == "summary" and fuller:  # as in an issue tracker
            title, texts = text, texts[1:]
    if title is None and not texts:
        raise no_columns(names)
    years, languages = (_among(names, _wanted(role, layout)) for role in ("year", "language"))
    return Columns(identifier, title, texts, keyphrases, years, next(iter(languages), None))


def is_last_resort(title: str, layout: Layout) -> bool:
    return not layout.title_column and plain(title) in _LAST_RESORT_TITLES


def no_columns(names: Sequence[str]) -> InputError:
    return InputError(
        f"no title or abstract column among {_listed(names)}: "
        "name them with --title-column and --text-column"
    )


def _among(names: Sequence[str], wanted: Sequence[str]) -> tuple[str, ...]:
    found = (name for name in names if plain(name) in wanted)
    return tuple(sorted(found, key=lambda name: wanted.index(plain(name))))


def _one(role: str, names: Sequence[str], layout: Layout) -> str | None:
    named: str | None = getattr(layout, f"{role}_column")
    if named and names.count(named) == 1:
        return named
    found = _among(names, _wanted(role, layout))
    best = [name for name in found if plain(name) == plain(found[0])]
    if len(best) > 1:
        raise InputError(
            f"{_listed(best)} could each be the {role}: rename one, or pass --{role}-column"
        )
    if named and not best:
        raise InputError(f"no column '{named}' among {_listed(names)}")
    return best[0] if best else None


def _listed(names: Sequence[str]) -> str:
    return ", ".join(repr(name[:40]) for name in names[:20]) or "no names"
