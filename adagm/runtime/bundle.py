"""The bundle format: a folder of graphs, weights and tables, vouched for by its manifest."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel

from adagm.errors import BundleError
from adagm.runtime.versions import read_versioned
from adagm.text import TEXT_VERSION, lexicon

FORMAT_VERSION = 1
DEFAULT_BUNDLE = Path(__file__).parents[1] / "models" / "default"

MANIFEST = "manifest.json"
ENCODER, STEP = "encoder.onnx", "decoder_step.onnx"
WEIGHTS, RANKER = "weights.safetensors", "ranker.safetensors"
FILES = (ENCODER, STEP, WEIGHTS, RANKER, *lexicon.FILES)


class SearchDefaults(BaseModel):
    beam_size: int
    alpha: float | None = None
    """None for a decoder without the first-word filter."""


class Cuts(BaseModel):
    present: float
    absent: float


class Manifest(BaseModel):
    format_version: int = FORMAT_VERSION
    text_version: int = TEXT_VERSION
    name: str
    version: str
    recipe: dict[str, Any]
    states: list[str]
    """The step graph's state. The encoder gives each; a step takes it and gives `next_<name>`."""
    decoders: dict[str, SearchDefaults]
    cuts: Cuts
    training: dict[str, float]
    calibration: dict[str, Any]
    checksums: dict[str, str]


@dataclass(frozen=True)
class Bundle:
    folder: Path
    manifest: Manifest

    @classmethod
    def open(cls, folder: str | Path | None = None) -> Self:
        folder = DEFAULT_BUNDLE if folder is None else bundle_path(Path(folder))
        manifest = read_versioned(folder / MANIFEST, Manifest, FORMAT_VERSION, "bundle")
        for name, checksum in checksums(folder, FILES).items():
            if checksum != manifest.checksums.get(name):
                raise BundleError(f"{folder / name} is damaged: its checksum is not the manifest's")
        return cls(folder, manifest)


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
