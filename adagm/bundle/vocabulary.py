"""The units that a model has embeddings for."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal

from adagm.text.tokens import NUMBER, Word

UnitKind = Literal["stems", "words"]
"""`words` is the paper's way: lower-cased words, and one symbol for all numbers."""


def units_of(words: Iterable[Word], kind: UnitKind) -> list[str]:
    if kind == "stems":
        return [word.stem for word in words]
    return [NUMBER if word.form.isdigit() else word.form for word in words]


@dataclass
class Vocabulary:
    kind: UnitKind
    units: Sequence[str]
    """The special symbols, then what the decoder can generate, then what it can only copy."""
    generated: int
    spellings: Sequence[str]
    """How each generated unit is usually written."""
    ids: dict[str, int] = field(init=False, repr=False)

    def __post_init__(self) -> None:
        self.ids = {unit: index for index, unit in enumerate(self.units)}

    def __len__(self) -> int:
        return len(self.units)
