"""The bundle format: a folder of graphs, weights and tables, vouched for by its manifest."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BaseModel, Field, PositiveInt, field_validator

from adagm.bundle.lexicon import LEXICON_FILES, PIECES, Lexicon
from adagm.bundle.versions import read_versioned
from adagm.errors import BundleError
from adagm.options import MAX_BEAMS, DecoderName

FORMAT_VERSION = 2
"""In 2, the step graph also picks each document's best moves, and there may be pieces."""
DEFAULT_BUNDLE = Path(__file__).parents[1] / "models" / "default"

MANIFEST = "manifest.json"
WEIGHTS, RANKER = "weights.safetensors", "ranker.safetensors"
FILES = ("encoder.onnx", "decoder_step.onnx", WEIGHTS, RANKER, *LEXICON_FILES)


Share = Annotated[float, Field(ge=0, le=1)]


class SearchDefaults(BaseModel):
    beam_size: int = Field(ge=1, le=MAX_BEAMS)
    alpha: Share | None = None
    """None for a decoder without the first-word filter."""


class Cuts(BaseModel):
    present: Share
    absent: Share


class Manifest(BaseModel):
    format_version: PositiveInt = FORMAT_VERSION
    text_version: PositiveInt
    name: str
    version: str
    recipe: dict[str, Any]
    states: list[str]
    """The step graph's state. The encoder gives each; a step takes it and gives `next_<name>`."""
    decoders: dict[DecoderName, SearchDefaults]
    languages: list[str] = ["en"]
    measured_languages: list[str] = ["en"]
    cuts: Cuts
    training: dict[str, float]
    calibration: dict[str, Any]
    checksums: dict[str, str]

    @field_validator("decoders")
    @classmethod
    def _has_the_default(cls, decoders: dict[str, SearchDefaults]) -> dict[str, SearchDefaults]:
        if "adaptive" not in decoders:
            raise ValueError("the adaptive decoder is missing")
        return decoders


@dataclass(frozen=True)
class Bundle:
    folder: Path
    manifest: Manifest

    @classmethod
    def open(cls, folder: str | Path | None = None) -> Self:
        folder = DEFAULT_BUNDLE if folder is None else bundle_path(Path(folder))
        manifest = read_versioned(folder / MANIFEST, Manifest, FORMAT_VERSION, "bundle")
        for name, checksum in checksums(folder, files_of(manifest)).items():
            if checksum != manifest.checksums.get(name):
                raise BundleError(f"{folder / name} is damaged: its checksum is not the manifest's")
        return cls(folder, manifest)

    def lexicon(self) -> Lexicon:
        return Lexicon.load(self.folder, self.manifest.text_version)


def files_of(manifest: Manifest) -> tuple[str, ...]:
    """Those that the manifest vouches for."""
    return FILES + (PIECES,) * bool(manifest.recipe.get("data", {}).get("pieces"))


def bundle_path(path: Path) -> Path:
    """The name "default" stands for the shipped bundle, unless the user has such a folder."""
    return DEFAULT_BUNDLE if path == Path("default") and not path.exists() else path


def checksums(folder: Path, names: Iterable[str]) -> dict[str, str]:
    sums = {}
    for name in names:
        try:
            with (folder / name).open("rb") as file:
                sums[name] = hashlib.file_digest(file, "sha256").hexdigest()
        except OSError as error:
            raise BundleError(f"cannot read {folder / name}: {error.strerror}") from None
    return sums
