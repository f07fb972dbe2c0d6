"""Train the papers' models on the same documents for the same updates, and evaluate them.

DATA holds train/, dev/ and test/. Each experiment leaves its figures in OUT as JSON Lines. After
a kill, the same command goes on.
"""

import json
import os
import random
import subprocess
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import click

from adagm.cli.flags import PATH
from adagm.formats.reading import read_labelled
from adagm.formats.records import Layout, Record
from adagm.runtime.cpus import usable_cpus
from benchmarks.server import ADAGM
from training.corpus import make_example
from training.recipe import load_recipe
from training.run import replacing

_VALIDATION_DOCUMENTS = 200
_SETS = ("inspec", "krapivin", "nus", "semeval", "kp20k")
_SAME_FOR_ALL = 'epochs = 1\nbatch_size = 32\npretrained_embeddings = ""\nvalidate_every = 4000\n'
_SAME_FOR_ALL += "[data]\ntext_version = 1\n"

# An experiment is the files that it is run on, and the flags of `adagm evaluate`.
_EXPERIMENTS = {
    "adaptive": ("tests", ""),
    "greedy": ("tests", "--decoder greedy"),
    "parallel": ("tests", "--decoder parallel"),
    "beam": ("tests", "--decoder beam --beam-size 20"),
    "alpha": ("tuning", "--compare alpha=0,0.01,0.015,0.02,0.025,0.03"),
    "bsdar": ("pooled", "--beam-size 50 --compare decoder=beam,sibling,bsdar"),
    "tfidf": ("pooled", "--tfidf --top-k 200"),
    "width": ("pooled", "--decoder beam --compare beam_size=10,50,95 --compare length_penalty=0,1"),
    "depth": ("pooled", "--decoder beam --beam-size 50 --compare max_words=3,9"),
}
_MODELS = {  # the slowest first
    "paper": ["adaptive"],
    "corrrnn-l": ["bsdar"],
    "corrrnn": ["bsdar"],
    "no-reset": ["adaptive", "greedy"],
    "no-state-reset": ["adaptive"],
    "compact": ["adaptive"],
    "shipped": [name for name in _EXPERIMENTS if name != "greedy"],
}


@click.command(help=__doc__)
@click.argument("data", type=PATH)
@click.argument("out", type=PATH)
@click.option("--documents", default=64_000, show_default=True, help="To train on, once each.")
@click.option("--pooled", default=200, show_default=True, help="Of each test set, for BSDAR.")
@click.option("--only", multiple=True, type=click.Choice(list(_MODELS)), help="Just this model.")
def main(data: Path, out: Path, documents: int, pooled: int, only: tuple[str, ...]) -> None:
    study = Study(data, out)
    study.sample(documents, pooled)
    with ThreadPoolExecutor(usable_cpus()) as pool:
        list(pool.map(study.run, only or _MODELS))


@dataclass(frozen=True)
class Study:
    data: Path
    out: Path

    def sample(self, documents: int, pooled: int) -> None:
        """Only documents that the paper's recipe accepts, so that every model gets them all."""
        if (self.out / "train.jsonl").exists():
            return
        self.out.mkdir(parents=True, exist_ok=True)
        strictest = load_recipe("paper").data
        training = _read(self.data / "train")
        random.Random(0).shuffle(training)
        accepted = (record for record in training if make_example(record, strictest))
        _write(self.out / "valid.jsonl", islice(accepted, _VALIDATION_DOCUMENTS))
        firsts = (record for file in self._tests()[:4] for record in _read(file)[:pooled])
        _write(self.out / "pooled.jsonl", firsts)
        _write(self.out / "train.jsonl", islice(accepted, documents))

    def run(self, model: str) -> None:
        flags = [] if model == "shipped" else ["--model", self._bundle(model)]
        flags += ["--raw", "--json", "--all-measures", "--intervals"]
        files = {
            "tests": self._tests(),
            "tuning": [self.data / "dev" / "kp20k.jsonl.xz"],
            "pooled": [self.out / "pooled.jsonl"],
        }
        for name in _MODELS[model]:
            if not (results := self.out / f"{model}.{name}.jsonl").exists():
                where, options = _EXPERIMENTS[name]
                with replacing(results) as partial:
                    partial.write_bytes(_adagm("evaluate", *files[where], *flags, *options.split()))

    def _bundle(self, model: str) -> Path:
        recipe, run, bundle = (self.out / f"{model}.{kind}" for kind in ("toml", "run", "bundle"))
        if not (bundle / "manifest.json").exists():
            recipe.write_text(f'extends = "{model}"\n[training]\n{_SAME_FOR_ALL}')
            files = ["--train", self.out / "train.jsonl", "--valid", self.out / "valid.jsonl"]
            _adagm("train", "--recipe", recipe, *files, "--out", run, "--resume", "--processes", 1)
            _adagm("export", run, "--out", bundle)
        return bundle

    def _tests(self) -> Sequence[Path]:
        return [self.data / "test" / f"{name}.jsonl.xz" for name in _SETS]


def _adagm(*arguments: object) -> bytes:
    click.echo(" ".join(map(str, ("adagm", *arguments))), err=True)
    command, one_thread = [ADAGM, *map(str, arguments)], os.environ | {"OMP_NUM_THREADS": "1"}
    return subprocess.run(command, stdout=subprocess.PIPE, env=one_thread, check=True).stdout


def _read(path: Path) -> list[Record]:
    return list(read_labelled([path], Layout()))


def _write(path: Path, records: Iterable[Record]) -> None:
    fields = ("title", "text", "keyphrases", "stemmed")
    lines = (json.dumps({name: getattr(r, name) for name in fields}) + "\n" for r in records)
    with replacing(path) as partial:
        partial.write_text("".join(lines), "utf-8")


if __name__ == "__main__":
    main()
