import json
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from adagm import BundleError, KeyphraseGenerator
from adagm.bundle.index import HashIndex
from adagm.bundle.manifest import Bundle

ROOT = Path(__file__).parents[2]
RELEASED = ROOT / "tests/released/0.1.0/bundle"


@pytest.mark.parametrize(
    "change",
    [
        {"decoders": {}},
        {"decoders": {"adaptive": {"beam_size": 0}}},
        {"decoders": {"adaptive": {"beam_size": 8, "alpha": 7}}},
        {"decoders": {"adaptive": {"beam_size": 8}, "psychic": {"beam_size": 8}}},
        {"cuts": {"present": float("nan"), "absent": 0}},
        {"cuts": {"present": 0.1}},
        {"states": ["hidden"]},
        {"states": ["hidden", "ahead", "mood"]},
        {"text_version": 0},
        {"format_version": None},
        {"name": None},
    ],
    ids=str,
)
def test_a_missing_or_impossible_value_is_refused(tmp_path, change):
    manifest = shutil.copytree(RELEASED, tmp_path / "bundle") / "manifest.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | change))
    with pytest.raises(BundleError, match="damaged"):
        KeyphraseGenerator(manifest.parent)


@pytest.mark.parametrize("exported", [False, True])
def test_a_bundle_survives_git_on_windows(tmp_path, toy_bundle, program, exported):
    shutil.copytree(toy_bundle if exported else RELEASED, tmp_path / "bundle")
    if not exported:
        shutil.copy(ROOT / ".gitattributes", tmp_path)
    for command in ("init -q", "add .", "checkout-index -a --prefix=clone/"):
        git = [program("git"), "-c", "core.autocrlf=true", *command.split()]
        subprocess.run(git, cwd=tmp_path, check=True)
    assert Bundle.open(tmp_path / "clone/bundle").manifest.name == "adagm-toy"


hashes = st.integers(0, 40) | st.integers(0, 2**64 - 1)


@given(st.lists(hashes, min_size=1, unique=True), st.lists(hashes))
def test_the_index_finds_what_a_list_does(stored, others):
    wanted = stored + others
    found = HashIndex(np.array(stored, np.uint64)).find(np.array(wanted, np.uint64))
    assert found.tolist() == [stored.index(each) if each in stored else 0 for each in wanted]
