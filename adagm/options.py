"""The options of a request, defined once for the library, the command line and the service."""

import json
from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Literal, Self, TypedDict

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StringConstraints,
    ValidationError,
)
from pydantic_core import from_json

from adagm.errors import OptionError
from adagm.results import Style

MAX_BEAMS = 200
MAX_PHRASES = 200
MAX_METADATA_BYTES = 16_000

DecoderName = Literal["adaptive", "parallel", "beam", "sibling", "bsdar", "greedy"]
Include = Literal["all", "present", "absent"]
LANGUAGE_TAG = r"^[A-Za-z]{2,3}([-_][A-Za-z0-9]{1,8}){0,6}$"
LanguageTag = Annotated[str, StringConstraints(pattern=LANGUAGE_TAG)]


def checked_metadata(given: object) -> Any:
    """A copy of a document's metadata, as it would come back from a service."""
    try:
        encoded = json.dumps(given, ensure_ascii=False, allow_nan=False, separators=(",", ":"))
        size = len(encoded.encode())
        copy = from_json(encoded) if size <= MAX_METADATA_BYTES else {}
    except (TypeError, ValueError, RecursionError):
        raise ValueError("should hold only what JSON can: no NaN, dates or sets") from None
    if size > MAX_METADATA_BYTES:
        raise ValueError(f"it is {size} bytes of JSON, and the limit is {MAX_METADATA_BYTES}")
    if not isinstance(copy, dict):
        raise ValueError("should be a JSON object")
    return copy


Metadata = Annotated[dict[str, Any], BeforeValidator(checked_metadata)]


class Options(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    decoder: DecoderName = Field(default="adaptive", description="The search to run.")
    beam_size: int | None = Field(
        default=None, ge=1, le=MAX_BEAMS, description="The most beams to keep."
    )
    alpha: float | None = Field(
        default=None, ge=0, le=1, description="The probability that a first word must exceed."
    )
    length_penalty: float | None = Field(
        default=None,
        ge=0,
        le=2,
        description="Order a raw beam's phrases by log-probability over length to this power.",
    )
    min_score: float | None = Field(
        default=None, ge=0, le=1, description="Leave out phrases that score less."
    )
    top_k: int | None = Field(
        default=None, ge=1, le=MAX_PHRASES, description="Return at most this many phrases."
    )
    include: Include = Field(default="all", description="Which kind of phrase to return.")
    exclude: list[Annotated[str, StringConstraints(max_length=200)]] = Field(
        default=[], max_length=1000, description="Phrases to leave out, matched by key."
    )
    max_words: int = Field(default=6, ge=1, le=12, description="The most words in a phrase.")
    raw: bool = Field(default=False, description="Return the decoder's own list, as the papers do.")
    language: LanguageTag | None = Field(
        default=None, description="A language tag such as de or pt-BR. Default: detected."
    )
    style: Style = Field(
        default="keyphrases",
        description="What the text is about, or the tags that an editor would file it under.",
    )
    min_words: int = Field(default=1, ge=1, le=12, description="The fewest words in a phrase.")
    stop_words: list[Annotated[str, StringConstraints(max_length=200)]] = Field(
        default=[], max_length=1000, description="Leave out any phrase that holds one of these."
    )
    nested: bool = Field(
        default=True, description="Keep phrases that hold, or are in, a better one."
    )
    thesaurus: Annotated[str, StringConstraints(min_length=1, max_length=4096)] | None = Field(
        default=None, description="Also give subjects from the loaded thesaurus of this name."
    )

    @classmethod
    def parse(cls, given: Mapping[str, Any]) -> Self:
        try:
            return cls.model_validate(given)
        except ValidationError as error:
            raise OptionError(explain(error)) from None


class OptionArguments(TypedDict, total=False):
    """`Options` as keyword arguments."""

    decoder: DecoderName
    beam_size: int | None
    alpha: float | None
    length_penalty: float | None
    min_score: float | None
    top_k: int | None
    include: Include
    exclude: Sequence[str]
    max_words: int
    raw: bool
    language: str | None
    style: Style
    min_words: int
    stop_words: Sequence[str]
    nested: bool
    thesaurus: str | None


_PLAINER = {
    "extra_forbidden": "unknown name",
    "model_type": "should be an object",
    "string_pattern_mismatch": "should be a language tag such as de or pt-BR",
}


def explain(error: ValidationError) -> str:
    """The first few causes, without the values, which may be a user's text."""
    causes = [
        (
            ".".join(map(str, cause["loc"]))[:80],
            _PLAINER.get(cause["type"], cause["msg"].removeprefix("Value error, ")),
        )
        for cause in error.errors(include_url=False, include_input=False)[:5]
    ]
    return "; ".join(f"{place}: {cause}" if place else cause for place, cause in causes)
