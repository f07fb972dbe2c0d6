"""Annif's MLLM, Omikuji and their ensemble, through the `annif` command of another environment.

python -m venv ENV && ENV/bin/pip install 'annif[omikuji]'
"""

import json
import os
import resource
import subprocess
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from adagm.formats.streams import open_bytes

Example = dict[str, Any]

_COMMON = {"language": "en", "vocab": "terms", "analyzer": "snowball(english)"}
_PROJECTS: dict[str, dict[str, object]] = {
    "mllm": {"backend": "mllm"},
    "omikuji": {  # as Bonsai, with pairs of words
        "backend": "omikuji",
        "ngram": 2,
        "min_df": 2,
        "cluster_balanced": False,
        "cluster_k": 100,
        "max_depth": 3,
    },
    "ensemble": {"backend": "ensemble", "sources": "mllm,omikuji"},
}


def annif_figures(
    annif: Path,
    folder: Path,
    terms: Path,
    train: Sequence[Example],
    test: Sequence[Example],
    mllm_records: int | None,
) -> Iterator[tuple[str, float]]:
    """Times are CPU times. What `folder` holds of an earlier run is not trained again."""

    def run(*arguments: object) -> float:
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        single = os.environ | {"RAYON_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
        with (folder / "log").open("a") as log:
            command = list(map(str, [annif.absolute(), *arguments]))
            subprocess.run(command, cwd=folder, env=single, check=True, stdout=log, stderr=log)
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before

    _write_projects(folder)
    for name, examples in (("train", train), ("test", test), ("one", test[:1])):
        _write_corpus(folder / f"{name}.tsv", examples)
    if not (folder / "data" / "vocabs").exists():
        with open_bytes(terms) as file:
            (folder / "terms.tsv").write_bytes(file.read())
        yield "Annif: load the vocabulary, s", run("load-vocab", "-L", "en", "terms", "terms.tsv")
    for name, count in (("omikuji", len(train)), ("mllm", mllm_records or len(train))):
        if not (done := folder / f"{name}-{count}.trained").exists():
            done.write_text(str(run("train", "-j", 1, "-d", count, name, "train.tsv")))
        yield f"Annif {name}: train on {count} records, s", float(done.read_text())
    for name in _PROJECTS:
        evaluate = ("eval", "-j", 1, "-m", "F1@5", "-M", "figures.json", name)
        start, whole = run(*evaluate, "one.tsv"), run(*evaluate, "test.tsv")
        yield f"Annif {name}: F1@5", json.loads((folder / "figures.json").read_text())["F1@5"]
        yield f"Annif {name}: start, s", start
        yield f"Annif {name}: a record in a batch, ms", 1000 * (whole - start) / (len(test) - 1)


def _write_projects(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / "projects.cfg").open("w") as file:
        for name, settings in _PROJECTS.items():
            lines = [f"{key}={value}" for key, value in (_COMMON | settings).items()]
            print(f"[{name}]", f"name={name}", *lines, sep="\n", file=file)


def _write_corpus(path: Path, examples: Iterable[Example]) -> None:
    with path.open("w", encoding="utf-8") as file:
        for each in examples:
            text = " ".join(f"{each['title']} ¤ {each['abstract']}".split())
            print(text, " ".join(f"<{uri}>" for uri in each["subjects"]), sep="\t", file=file)
