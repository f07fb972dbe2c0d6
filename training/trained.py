"""A trained model, taken from a run's best checkpoint or rebuilt from a bundle."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

from pydantic import ValidationError
from safetensors.torch import load_file
from torch import Tensor

from adagm.bundle.lexicon import Lexicon
from adagm.bundle.manifest import MANIFEST, WEIGHTS, Bundle
from adagm.errors import BundleError
from adagm.options import explain
from training.model import AdaGM
from training.recipe import Recipe
from training.run import Run, load_checkpoint


@dataclass(frozen=True)
class Trained:
    recipe: Recipe
    lexicon: Lexicon
    model: AdaGM
    summary: dict[str, float]
    """How long it was trained, and to what loss."""

    @classmethod
    def load(cls, folder: Path) -> Self:
        return (
            cls.from_bundle(Bundle.open(folder)) if is_bundle(folder) else cls.from_run(Run(folder))
        )

    @classmethod
    def from_run(cls, run: Run) -> Self:
        info = run.info()
        weights, progress = load_checkpoint(run.best)
        summary = {
            "updates": progress.step,
            "documents": progress.documents,
            "minutes": round(progress.seconds / 60, 1),
            "validation_loss": round(progress.history[-1].valid_loss, 4),
        }
        return cls._build(
            Lexicon.load(run.folder, info.text_version), info.recipe, weights, summary
        )

    @classmethod
    def from_bundle(cls, bundle: Bundle) -> Self:
        try:
            recipe = Recipe.model_validate(bundle.manifest.recipe)
        except ValidationError as error:
            raise BundleError(f"{bundle.folder / MANIFEST} is damaged: {explain(error)}") from None
        weights = load_file(bundle.folder / WEIGHTS)
        return cls._build(bundle.lexicon(), recipe, weights, bundle.manifest.training)

    @classmethod
    def _build(
        cls, lexicon: Lexicon, recipe: Recipe, weights: dict[str, Tensor], summary: dict[str, float]
    ) -> Self:
        model = AdaGM(recipe.model, lexicon)
        model.load_state_dict(weights)
        return cls(recipe, lexicon, model.eval(), summary)


def is_bundle(folder: Path) -> bool:
    return (folder / MANIFEST).exists()
