"""Whether a run of tokens is a whole term."""

from collections.abc import Callable

from adagm.text.tokens import Tokens

IsBound = Callable[[Tokens, int], bool]

_MODIFIERS = frozenset(
    """aware centric dependent driven free friendly independent intensive invariant level like
    positive negative resistant rich sensitive specific style tolerant type wide wise""".split()
)
_PREFIXES = ("self", "non", "multi", "well")
_PARTICLES = frozenset("few in least off out over under up".split())


def is_bound(tokens: Tokens, index: int) -> bool:
    """Whether token `index` and the one before it are parts of one term."""
    if not 0 < index < len(tokens.gaps) or (gap := tokens.gaps[index]).isspace():
        return False
    before, after = tokens.words[index - 1 : index + 1]
    if gap == "/":  # "detection/classification" is two terms, "TCP/IP" is one
        return min(len(before.form), len(after.form)) < 4
    return bool(gap) or (before.is_word and after.is_word)


def is_term(
    tokens: Tokens, start: int, end: int, listed: bool, is_bound: IsBound = is_bound
) -> bool:
    """True of "COVID-19", and of "graph" in "graph-based"; not of "COVID" or "quality of".

    A phrase that authors have `listed` may begin or end on a particle, as "in situ" does.
    """
    words = tokens.words
    if is_bound(tokens, start) or (is_bound(tokens, end) and not _modifies(tokens, end)):
        return False
    for word in words[start:end]:
        if not word.is_word:
            return _has_own_brackets(tokens, start, end)
    if end - start == 1:
        return not _dangles(tokens, start, None, is_bound) and len(words[start].form) < 48
    for edge, inner_gap in ((start, start + 1), (end - 1, end - 1)):
        if _dangles(tokens, edge, inner_gap, is_bound) and not (
            listed and words[edge].stem in _PARTICLES
        ):
            return False
    return True


def _modifies(tokens: Tokens, index: int) -> bool:
    form = tokens.words[index].form
    is_modifier = form in _MODIFIERS or (form.endswith("ed") and len(form) > 4)
    return is_modifier and tokens.words[index - 1].form not in _PREFIXES


def _dangles(tokens: Tokens, index: int, inner_gap: int | None, is_bound: IsBound) -> bool:
    """A stop word may end a term when bound ("add-on") or in capitals (WHO, vitamin A)."""
    word = tokens.words[index]
    if not word.is_stop or (inner_gap is not None and is_bound(tokens, inner_gap)):
        return False
    if not word.written.isupper() or (len(word.written) == 1 and inner_gap != index):
        return True
    return not any(near.written.islower() for near in tokens.words[max(index - 3, 0) : index + 4])


def _has_own_brackets(tokens: Tokens, start: int, end: int) -> bool:
    """The only marks that a term may hold are those of "poly(lactic acid)" and "Cr(VI)"."""
    marks = [i for i in range(start, end) if not tokens.words[i].is_word]
    pair = [tokens.words[i].stem for i in marks] == ["(", ")"]
    return pair and start < marks[0] < marks[1] - 1 and not tokens.gaps[marks[0]]
