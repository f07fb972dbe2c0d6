"""A recipe is everything that defines a training run, read from TOML."""

import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    ValidationError,
    model_validator,
)

from adagm.bundle.vocabulary import UnitKind
from adagm.errors import InputError

RECIPES = Path(__file__).parent / "recipes"


class _Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class DataRecipe(_Section):
    text_version: Literal[1, 2] = 1
    """1 reads English alone, as the papers do."""
    units: UnitKind
    vocabulary_size: PositiveInt
    generated_size: PositiveInt
    """How many units the decoder can produce without copying."""
    max_tokens: PositiveInt
    max_phrases: PositiveInt
    oversized: Literal["drop", "cut"]
    tidy_labels: bool = False
    """Take "(ABBR)" off a label's end, and drop labels too long to be an answer."""
    pieces: NonNegativeInt = 0
    """About how many sub-word pieces to keep of `training.pretrained_pieces`."""


class ModelRecipe(_Section):
    embedding_size: PositiveInt
    encoder_sizes: tuple[PositiveInt, ...] = Field(min_length=1)
    """Units a direction in each Bi-GRU layer. The decoder has twice the last."""
    attention: Literal["additive", "dot"]
    start: Literal["final", "max"] = "final"
    """The decoder starts from the encoder's final states, or from its maximum over time."""
    token_features: bool = False
    piece_size: NonNegativeInt = 0
    """Width of the pieces' fixed vectors."""
    pooling_size: NonNegativeInt = 0
    """Width of the block, after each layer, in which a word's occurrences share what they saw."""
    track_copies: bool = False
    """Tell the decoder where in the document its phrase so far stands."""
    tied_output: bool = False
    dropout: float = Field(0.0, ge=0, lt=1)
    reset: Literal["all", "input", "none"] = "all"
    """What starts afresh with each phrase: the decoder's state and input, its input, or neither."""
    correlation: bool = False
    """CorrRNN's coverage and review."""
    softmax_samples: NonNegativeInt = 0
    """Train on the targets and about this many other words of the output; 0 takes them all."""

    @model_validator(mode="after")
    def _coverage_has_its_place(self) -> Self:
        if self.correlation and self.attention != "additive":
            raise ValueError("correlation needs additive attention")
        return self


class TrainingRecipe(_Section):
    epochs: PositiveInt
    batch_size: PositiveInt
    """Documents an update, over all processes."""
    learning_rate: PositiveFloat
    schedule: Literal["halving", "linear"]
    optimiser: Literal["adam", "muon"] = "adam"
    weight_decay: NonNegativeFloat = 0.0
    averaged_updates: NonNegativeInt = 0
    """Validate and export a moving average of the weights over about this many updates."""
    clip_norm: PositiveFloat = 1.0
    validate_every: PositiveInt
    """Updates between validations. One also ends each epoch."""
    patience: NonNegativeInt = 0
    """Stop after this many validations without a better validation loss; 0 never stops."""
    mixed_precision: bool = False
    """Compute in bfloat16 where the hardware has it."""
    pretrained_embeddings: str = ""
    """A Hugging Face repository with an ONNX sentence encoder for the embeddings to rest on."""
    pretrained_pieces: str = ""
    """A Hugging Face repository with an encoder that has XLM-R's vocabulary."""
    absent_weight: PositiveFloat = 1.0
    """What an absent label counts for in the loss, beside 1 for a present one."""
    unknown_rate: float = Field(0.0, ge=0, lt=1)
    no_title_rate: float = Field(0.0, ge=0, le=1)
    title_only_rate: float = Field(0.0, ge=0, le=1)
    no_hyphens_rate: float = Field(0.0, ge=0, le=1)
    lower_case_rate: float = Field(0.0, ge=0, le=1)
    stranger_rate: float = Field(0.0, ge=0, le=1)
    """Documents shown as an unseen language is: spelt out in pieces, and with no phrasebook."""
    seed: NonNegativeInt = 1


class Recipe(_Section):
    name: str
    data: DataRecipe
    model: ModelRecipe
    training: TrainingRecipe

    @model_validator(mode="after")
    def _generated_units_have_embeddings(self) -> Self:
        if self.data.generated_size > self.data.vocabulary_size:
            raise ValueError("data.generated_size cannot exceed data.vocabulary_size")
        return self

    @model_validator(mode="after")
    def _pieces_have_their_place(self) -> Self:
        readable = (
            self.model.piece_size and self.model.token_features and self.data.text_version > 1
        )
        if (self.data.pieces or self.model.piece_size) and not (readable and self.data.pieces):
            raise ValueError(
                "pieces and piece_size need each other, token_features and text_version 2"
            )
        return self


def load_recipe(name_or_path: str, base: Mapping[str, Any] | None = None) -> Recipe:
    """With the `base` recipe of a bundle to fine-tune, only [training] is the file's.

    A file that says `upgrade = true` keeps its [data] and [model] over a base of text version 1.
    """
    path = _built_in().get(name_or_path, Path(name_or_path))
    if not path.is_file():
        names = ", ".join(_built_in())
        raise InputError(f"no recipe '{name_or_path}': give a file or one of {names}")
    sections = _read(path)
    upgrades = sections.pop("upgrade", False) and base and base["data"].get("text_version", 1) == 1
    inherited = {name: base[name] for name in ("data", "model")} if base and not upgrades else {}
    try:
        return Recipe.model_validate({"name": path.stem} | sections | inherited)
    except ValidationError as error:
        causes = (f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors())
        raise InputError(f"{path}: {'; '.join(causes)}") from None


def _built_in() -> dict[str, Path]:
    return {path.stem: path for path in sorted(RECIPES.glob("*.toml"))}


def _read(path: Path) -> dict[str, Any]:
    """A file that `extends` a built-in recipe holds only the settings that differ."""
    try:
        sections = tomllib.loads(path.read_text("utf-8-sig"))
    except ValueError as error:
        raise InputError(f"{path}: not valid TOML: {error}") from None
    if "extends" not in sections:
        return sections
    parent = _built_in().get(str(sections.pop("extends")))
    if parent is None:
        raise InputError(f"{path}: extends must be one of {', '.join(_built_in())}")
    merged = _read(parent)
    for name, section in sections.items():
        merged[name] = merged.get(name, {}) | section if isinstance(section, dict) else section
    return merged
