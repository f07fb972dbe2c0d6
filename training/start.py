"""Starting or resuming a run."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from filelock import FileLock, Timeout

from adagm.bundle.manifest import Bundle
from adagm.errors import InputError
from adagm.formats.records import Layout
from training.loop import Trainer
from training.plots import plot_losses
from training.preparation import prepare
from training.recipe import load_recipe
from training.run import Run, RunInfo
from training.team import Team, joined_team, launch, under_torchrun, uses_cuda

_LEAST_DOCUMENTS_PER_PROCESS = 8


@dataclass(frozen=True)
class Request:
    """What the user asked for. A resumed run fills in whatever is left out."""

    recipe: str | None = None
    train: Sequence[Path] = ()
    valid: Sequence[Path] = ()
    init: Path | None = None
    weights: Path | None = None
    minutes: float | None = None
    seed: int | None = None
    layout: Layout = field(default_factory=Layout)
    skip_bad: bool = False


def start(request: Request, out: Path, resume: bool, device: str, processes: int | None) -> None:
    run, cuda = Run(out), uses_cuda(device)
    if under_torchrun():
        with joined_team(cuda) as team:
            if team.leads:
                _set_up(run, request, resume)
            team.total(0)
            _fit(run, team)
        return
    out.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(run.lock, timeout=0):
            batch_size = _set_up(run, request, resume).recipe.training.batch_size
            launch(
                partial(_fit, run),
                cuda,
                processes,
                max(batch_size // _LEAST_DOCUMENTS_PER_PROCESS, 1),
            )
    except Timeout:
        raise InputError(f"another process is training in {out}") from None


def _fit(run: Run, team: Team) -> None:
    trainer = Trainer(run, team)
    trainer.fit()
    if team.leads:
        plot_losses(trainer.progress.history, run.plot)
        print(
            f"Trained. The losses are in {run.plot}. Next: adagm export {run.folder} --out BUNDLE",
            file=sys.stderr,
        )


def _set_up(run: Run, request: Request, resume: bool) -> RunInfo:
    if not run.info_path.exists():
        if (run.folder / "manifest.json").exists():
            raise InputError(f"{run.folder} holds a bundle: choose another --out")
        info = _describe(request, None)
        prepare(run, info)
        return info
    if not resume:
        raise InputError(
            f"{run.folder} already holds a run: pass --resume, or choose another --out"
        )
    before = run.info()
    info = _describe(request, before)
    if changed := [
        name
        for name in ("recipe", "train", "valid", "init", "weights")
        if getattr(info, name) != getattr(before, name)
    ]:
        raise InputError(f"the run in {run.folder} was started with another --{changed[0]}")
    run.describe(info)
    return info


def _describe(request: Request, before: RunInfo | None) -> RunInfo:
    if before is None and not (request.train and request.valid):
        raise InputError("a new run needs --train and --valid")
    if request.init and request.weights:
        raise InputError("give --init or --weights, not both")
    init = request.init or (before.init if before else None)
    weights = request.weights or (before.weights if before else None)
    if before and not request.recipe:
        recipe = before.recipe
    else:
        bundle = init or weights
        base = Bundle.open(bundle).manifest.recipe if bundle else None
        usual = "finetune" if init else "compact-long" if weights else "compact"
        recipe = load_recipe(request.recipe or usual, base)
    seed = before.recipe.training.seed if before and request.seed is None else request.seed
    if seed is not None:
        recipe = recipe.model_copy(
            update={"training": recipe.training.model_copy(update={"seed": seed})}
        )
    given = {
        "recipe": recipe,
        "text_version": recipe.data.text_version,
        "train": [path.resolve() for path in request.train],
        "valid": [path.resolve() for path in request.valid],
        "init": init and init.resolve(),
        "weights": weights and weights.resolve(),
        "minutes": request.minutes,
    }
    kept = dict(before) if before else {"layout": request.layout, "skip_bad": request.skip_bad}
    return RunInfo.model_validate(kept | {name: value for name, value in given.items() if value})
