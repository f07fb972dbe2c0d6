"""A run's folder: its description, prepared data and checkpoints. Nothing in it is pickled."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file
from torch import Tensor

from adagm.bundle.versions import read_versioned
from adagm.errors import BundleError
from adagm.formats.records import Layout
from adagm.text import TEXT_VERSION
from training.recipe import Recipe

FORMAT_VERSION = 2
"""2 adds languages, styles and pieces. What a run of format 1 lacks has defaults."""


class RunInfo(BaseModel):
    format_version: int = FORMAT_VERSION
    text_version: int = TEXT_VERSION
    recipe: Recipe
    train: list[Path]
    valid: list[Path]
    layout: Layout = Layout()
    """With `skip_bad`, kept so that export reads the files as training did."""
    skip_bad: bool = False
    init: Path | None = None
    """A bundle whose weights, lexicon and ranker the run starts from."""
    weights: Path | None = None
    """A bundle whose weights alone it starts from."""
    minutes: float | None = None


class Point(BaseModel):
    step: int
    train_loss: float
    valid_loss: float


class Progress(BaseModel):
    step: int = 0
    documents: int = 0
    seconds: float = 0.0
    halvings: int = 0
    history: list[Point] = []

    def since_best(self) -> int:
        """How many checkpoints have followed the one with the lowest validation loss."""
        losses = [point.valid_loss for point in self.history]
        return len(losses) - 1 - losses.index(min(losses)) if losses else 0


@dataclass(frozen=True)
class Run:
    folder: Path

    @property
    def info_path(self) -> Path:
        """Written when preparation ends, so its presence vouches for the prepared files."""
        return self.folder / "run.json"

    @property
    def last(self) -> Path:
        """Weights and optimiser state, to resume from."""
        return self.folder / "last.safetensors"

    @property
    def best(self) -> Path:
        """The weights with the lowest validation loss, to export."""
        return self.folder / "best.safetensors"

    @property
    def plot(self) -> Path:
        return self.folder / "loss.png"

    @property
    def lock(self) -> Path:
        return self.folder / ".lock"

    def corpus(self, split: str) -> Path:
        return self.folder / f"{split}.safetensors"

    def info(self) -> RunInfo:
        return read_versioned(self.info_path, RunInfo, FORMAT_VERSION, "training run")

    def describe(self, info: RunInfo) -> None:
        with replacing(self.info_path) as partial:
            partial.write_text(info.model_dump_json(indent=2), "utf-8")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Write to the yielded path; `path` then has all of it, or after a crash none of it."""
    partial = path.with_name(path.name + ".partial")
    yield partial
    with partial.open("rb+") as file:
        os.fsync(file.fileno())
    partial.replace(path)


def save_checkpoint(path: Path, tensors: Mapping[str, Tensor], progress: Progress) -> None:
    with replacing(path) as partial:
        on_host = {name: tensor.detach().cpu().contiguous() for name, tensor in tensors.items()}
        save_file(on_host, partial, {"progress": progress.model_dump_json()})


def load_checkpoint(path: Path) -> tuple[dict[str, Tensor], Progress]:
    try:
        with safe_open(path, "pt") as file:
            tensors = {name: file.get_tensor(name).clone() for name in file.keys()}  # noqa: SIM118
            return tensors, Progress.model_validate_json(file.metadata()["progress"])
    except FileNotFoundError:
        raise BundleError(f"{path} is missing: the run has not reached a checkpoint") from None
    except (SafetensorError, ValueError, KeyError, TypeError) as error:
        raise BundleError(f"{path} is damaged: {error}") from None
