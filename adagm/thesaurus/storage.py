"""The index format: a folder with one file of arrays, and a manifest that vouches for it."""

import hashlib
from collections.abc import Iterator, Mapping
from dataclasses import fields
from pathlib import Path
from types import UnionType
from typing import Any, get_args, get_origin, get_type_hints

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, PositiveInt
from safetensors.numpy import load_file, save_file

from adagm.bundle.manifest import Manifest, checksums
from adagm.bundle.versions import read_versioned
from adagm.errors import BundleError, ThesaurusError
from adagm.thesaurus.index import Index

FORMAT_VERSION = 1
"""The arrays are named after the fields of `Index` and its parts, so those are the format."""
MANIFEST, ARRAYS = "thesaurus.json", "index.safetensors"
_REMEDY = "build it again with adagm thesaurus FILE --out DIR, and the same --model as here"

Arrays = Mapping[str, NDArray[Any]]


class IndexManifest(BaseModel):
    format_version: PositiveInt = FORMAT_VERSION
    text_version: PositiveInt
    model: str
    model_checksum: str
    checksum: str


def check_place(folder: Path) -> None:
    """An index may replace an index, and nothing else."""
    ours = {name + suffix for name in (MANIFEST, ARRAYS) for suffix in ("", ".draft")}
    if folder.exists() and not (
        folder.is_dir() and all(p.name in ours or p.name[0] == "." for p in folder.iterdir())
    ):
        raise ThesaurusError(f"{folder} exists and is no index: name a new or empty folder")


def save_index(index: Index, folder: Path, model: Manifest) -> None:
    check_place(folder)
    folder.mkdir(parents=True, exist_ok=True)
    arrays, manifest = folder / f"{ARRAYS}.draft", folder / f"{MANIFEST}.draft"
    save_file(dict(_flattened(index, "index")), arrays)
    described = IndexManifest(
        text_version=model.text_version,
        model=_name(model),
        model_checksum=_checksum(model),
        checksum=checksums(folder, [arrays.name])[arrays.name],
    )
    manifest.write_text(described.model_dump_json(indent=2), encoding="utf-8")
    arrays.chmod(manifest.stat().st_mode)  # safetensors lets only the owner read it
    for draft in (arrays, manifest):
        draft.replace(draft.with_suffix(""))


def load_index(folder: Path, model: Manifest) -> Index:
    try:
        manifest = read_versioned(
            folder / MANIFEST, IndexManifest, FORMAT_VERSION, "thesaurus index"
        )
        checksum = checksums(folder, [ARRAYS])[ARRAYS]
    except BundleError as error:
        raise ThesaurusError(str(error)) from None
    if manifest.model_checksum != _checksum(model):
        raise ThesaurusError(
            f"{folder} was built for another model, {manifest.model}, "
            f"and this is {_name(model)}: {_REMEDY}"
        )
    if checksum != manifest.checksum:
        raise ThesaurusError(
            f"{folder / ARRAYS} is damaged, as its checksum is not the manifest's: {_REMEDY}"
        )
    index: Index = _restored(Index, "index", load_file(folder / ARRAYS))
    return index


def _name(model: Manifest) -> str:
    return f"{model.name} {model.version}"


def _checksum(model: Manifest) -> str:
    return hashlib.sha256(repr(sorted(model.checksums.items())).encode()).hexdigest()


def _flattened(value: Any, name: str) -> Iterator[tuple[str, NDArray[Any]]]:
    if isinstance(value, np.ndarray):
        yield name, np.ascontiguousarray(value)
    elif value is not None:
        parts = (
            value
            if isinstance(value, dict)
            else {f.name: getattr(value, f.name) for f in fields(value)}
        )
        for part, member in parts.items():
            yield from _flattened(member, f"{name}.{part}")


def _restored(kind: Any, name: str, arrays: Arrays) -> Any:
    if name in arrays:
        return arrays[name]
    parts = sorted({key[len(name) :].split(".")[1] for key in arrays if key.startswith(f"{name}.")})
    if isinstance(kind, UnionType):
        return _restored(get_args(kind)[0], name, arrays) if parts else None
    if get_origin(kind) is dict:
        return {part: _restored(get_args(kind)[1], f"{name}.{part}", arrays) for part in parts}
    hints = get_type_hints(kind)
    return kind(**{part: _restored(hints[part], f"{name}.{part}", arrays) for part in hints})
