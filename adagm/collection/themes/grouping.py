"""From spellings to themes, one for each concept."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

from networkx.utils import UnionFind

from adagm.collection.themes.acronyms import is_acronym
from adagm.collection.themes.mentions import Mentions, Spelling
from adagm.collection.themes.results import Theme

_CLEAR_MAJORITY = 0.75


def group(mentions: Mentions, chosen: Mapping[Spelling, str]) -> list[Theme]:
    """The themes, the one in most documents first.

    `chosen` has the user's name for some spellings' themes. An empty name leaves the theme out.
    """
    concepts = _concepts([*mentions.documents, *mentions.meanings])
    concepts = _with_short_names(mentions, concepts, chosen)
    renamed = {concepts[spelling]: name for spelling, name in chosen.items()}
    members: defaultdict[tuple[str | None, str | None], list[Spelling]] = defaultdict(list)
    for spelling in mentions.documents:
        name = chosen.get(spelling, renamed.get(concepts[spelling]))
        if name != "":
            members[name, None if name else concepts[spelling]].append(spelling)
    aliases = defaultdict(list)
    for short, meanings in mentions.meanings.items():
        for full in meanings:
            aliases[full].append(short.text)

    def theme(name: str | None, spellings: list[Spelling]) -> Theme:
        uses: Counter[str] = Counter()
        for spelling in spellings:
            uses[spelling.text] += len(mentions.documents[spelling])
            uses.update(dict.fromkeys(aliases.get(spelling, ()), 0))
        # Among equals, lower case before a title's capitals, and the singular before the plural.
        texts = sorted(uses, key=lambda text: (-uses[text], text.swapcase()))
        indices = {index for spelling in spellings for index in mentions.documents[spelling]}
        documents = tuple(mentions.references[index] for index in sorted(indices))
        return Theme(name or texts[0], tuple(texts), documents)

    themes = [theme(name, spellings) for (name, _), spellings in members.items()]
    return sorted(themes, key=lambda theme: (-len(theme.documents), theme.name.casefold()))


def _concepts(spellings: list[Spelling]) -> dict[Spelling, str]:
    """One key for each concept. A text has several where languages or bundles are mixed."""
    same = UnionFind()
    first_keys: dict[str, str] = {}
    for text, key in spellings:
        if first_keys.setdefault(text, key) != key:
            same.union(first_keys[text], key)
    return {spelling: same[spelling.key] for spelling in spellings}


def _with_short_names(
    mentions: Mentions, concepts: Mapping[Spelling, str], chosen: Mapping[Spelling, str]
) -> dict[Spelling, str]:
    """A short name that stands alone means what the documents that define it agree on."""

    def form(spelling: Spelling) -> tuple[str, bool]:  # "CAT" says nothing of "cat"
        return concepts[spelling], is_acronym(spelling.text)

    meanings: defaultdict[tuple[str, bool], Counter[Spelling]] = defaultdict(Counter)
    for short, counts in mentions.meanings.items():
        meanings[form(short)].update(counts)
    agreed = {
        short: _majority(concepts[full] for full in given.elements())
        for short, given in meanings.items()
    }

    def concept(spelling: Spelling) -> str:
        given = meanings.get(form(spelling), ())
        if spelling in chosen and not chosen.keys().isdisjoint(given):
            return concepts[spelling]  # the user's word on both is the last
        forms = [form(spelling)]
        while (fuller := agreed.get(forms[-1])) and (fuller, False) not in forms:
            forms.append((fuller, False))  # which may be short for a third
        return forms[-1][0]

    return {spelling: concept(spelling) for spelling in concepts}


def _majority(votes: Iterable[str]) -> str | None:
    counts = Counter(votes)
    [(winner, count)] = counts.most_common(1)
    return winner if count >= _CLEAR_MAJORITY * counts.total() else None
