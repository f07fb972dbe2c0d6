"""Collections that are tagged already, so that no test hangs on a model's exact phrases."""

import json

from adagm.collection.themes.documents import Phrase, TaggedDocument
from adagm.collection.themes.grouping import group
from adagm.collection.themes.mentions import Mentions
from adagm.collection.themes.results import Reference
from adagm.collection.themes.synonyms import Synonyms

HEATING = ["heat pumps", "gas boilers", "insulation"]
WATER = ["flood risk", "rain gardens", "sea walls"]


def key_of(text, language=None):
    return " ".join(word.removesuffix("s") for word in text.lower().replace("-", " ").split())


def phrase(text, *aliases, score=0.5, present=True, key=None):
    return Phrase(text, key or key_of(text), score, present, aliases)


def _phrases(given):
    return [phrase(each) if isinstance(each, str) else each for each in given]


def themes_of(*documents, rules=(), years=None, text=""):
    """Each document is a list of phrases or of their texts, and its id is its index."""
    mentions = Mentions(key_of, 0.2)
    for index, phrases in enumerate(documents):
        reference = Reference(index, year=years and years[index])
        mentions.add(TaggedDocument(reference, _phrases(phrases), text=text))
    spellings = [*mentions.documents, *mentions.meanings]
    return group(mentions, Synonyms(rules).apply(spellings, key_of, [None])[0])


def ids_by_name(themes):
    return {theme.name: [document.id for document in theme.documents] for theme in themes}


def answer(identifier, phrases, **fields):
    """A line of `predict`'s output."""
    listed = [
        {name: getattr(each, name) for name in ("text", "key", "score", "present", "aliases")}
        for each in _phrases(phrases)
    ]
    whole = {"id": identifier, "keyphrases": listed, "warnings": [], "model": "test 1"}
    return json.dumps(whole | fields) + "\n"


def two_subjects():
    """120 documents, in which heat pumps take the place of gas boilers in 2020."""
    for index in range(120):
        year = 2016 + index // 15
        heating = [HEATING[year < 2020], HEATING[2]]
        yield index, WATER if index % 3 == 0 else heating, year
