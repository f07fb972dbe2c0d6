"""Where a phrase stands in a window, and whether it stands there as a whole term."""

from adagm.text.english import STOP_WORDS
from adagm.text.windows import Window

Stems = tuple[str, ...]

_MODIFIERS = frozenset(
    """aware centric dependent driven free friendly independent intensive invariant level like
    positive negative resistant rich sensitive specific style tolerant type wide wise""".split()
)

_PARTICLES = frozenset("few in least off out over under up".split())


class Occurrences:
    def __init__(self, window: Window) -> None:
        self.window, self.tokens = window, window.tokens
        self.stems = tuple([word.stem for word in self.tokens.words])
        self.positions: dict[str, list[int]] = {}
        for position, stem in enumerate(self.stems):
            self.positions.setdefault(stem, []).append(position)

    def find(self, stems: Stems) -> list[int]:
        size = len(stems)
        return [p for p in self.positions.get(stems[0], ()) if self.stems[p : p + size] == stems]

    def is_term(self, start: int, end: int, listed: bool) -> bool:
        """True of "COVID-19", and of "graph" in "graph-based"; not of "COVID" or "quality of".

        A phrase that authors have `listed` may begin or end on a particle, as "in situ" does.
        """
        if self._bound(start) or (self._bound(end) and not self._modifies(end)):
            return False
        if not all(word.is_word for word in self.tokens.words[start:end]):
            return self._has_own_brackets(start, end)
        if end - start == 1:
            return not self._dangles(start, None) and len(self.tokens.words[start].form) < 48
        return not any(
            self._dangles(edge, inner_gap) and not (listed and self.stems[edge] in _PARTICLES)
            for edge, inner_gap in ((start, start + 1), (end - 1, end - 1))
        )

    def _bound(self, index: int) -> bool:
        """Whether token `index` and the one before it are parts of one term."""
        if not 0 < index < len(self.stems) or self.tokens.gaps[index].isspace():
            return False
        gap, (before, after) = self.tokens.gaps[index], self.tokens.words[index - 1 : index + 1]
        if gap == "/":  # "detection/classification" is two terms, "TCP/IP" is one
            return min(len(before.form), len(after.form)) < 4
        return bool(gap) or (before.is_word and after.is_word)

    def _modifies(self, index: int) -> bool:
        form = self.tokens.words[index].form
        is_modifier = form in _MODIFIERS or (form.endswith("ed") and len(form) > 4)
        return is_modifier and self.tokens.words[index - 1].form not in (
            "self",
            "non",
            "multi",
            "well",
        )

    def _dangles(self, index: int, inner_gap: int | None) -> bool:
        """A stop word may end a term when bound ("add-on") or in capitals (WHO, vitamin A)."""
        if self.tokens.words[index].form not in STOP_WORDS:
            return False
        if inner_gap is not None and self._bound(inner_gap):
            return False
        written = self.tokens.written
        shouted = not any(map(str.islower, written[max(index - 3, 0) : index + 4]))
        return (
            shouted
            or not written[index].isupper()
            or (len(written[index]) == 1 and inner_gap != index)
        )

    def _has_own_brackets(self, start: int, end: int) -> bool:
        """The only marks that a term may hold are those of "poly(lactic acid)" and "Cr(VI)"."""
        marks = [i for i in range(start, end) if not self.tokens.words[i].is_word]
        pair = [self.stems[i] for i in marks] == ["(", ")"]
        return pair and start < marks[0] < marks[1] - 1 and not self.tokens.gaps[marks[0]]
