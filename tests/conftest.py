import os
import shutil

import httpx
import pytest
from hypothesis import settings

from adagm import KeyphraseGenerator
from adagm.formats import notices
from benchmarks.server import serving
from tests.commands import adagm
from tests.corpus import papers, write_lines

os.environ.setdefault("OMP_NUM_THREADS", "1")  # the tests already run on every core
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--device", default="cpu", help="where the tests marked 'device' run")
    parser.addoption("--renew-snapshots", action="store_true", help="rewrite tests/snapshots")
    parser.addoption("--require-programs", action="store_true", help="fail, not skip, without one")


def pytest_configure(config):
    config.addinivalue_line("markers", "device: runs on the device that --device names")


@pytest.fixture(autouse=True)
def _nothing_told_yet():
    """A process gives each notice once, and tests share files."""
    notices._told.clear()


@pytest.fixture(scope="session")
def device(request):
    return request.config.getoption("--device")


@pytest.fixture(scope="session")
def program(request):
    def find(name):
        missing = pytest.fail if request.config.getoption("--require-programs") else pytest.skip
        return shutil.which(name) or missing(f"{name} is not installed")

    return find


@pytest.fixture(scope="session")
def generator(device):
    return KeyphraseGenerator(device=device, threads=1)


@pytest.fixture(scope="session")
def server():
    with serving("--device", "cpu", "--threads", 1) as running:
        yield running


@pytest.fixture
def http(server):
    with httpx.Client(base_url=server.url, timeout=60) as client:
        yield client


@pytest.fixture(scope="session")
def data_flags(tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    train = write_lines(folder / "train.jsonl", papers(240))
    return ["--train", train, "--valid", write_lines(folder / "valid.jsonl", papers(40, seed=1))]


@pytest.fixture(scope="session")
def toy_run(tmp_path_factory, data_flags, device):
    run = tmp_path_factory.mktemp("toy") / "run"
    adagm(
        "train", "--recipe", "toy", *data_flags, "--out", run, "--processes", 1, "--device", device
    )
    return run


@pytest.fixture(scope="session")
def toy_bundle(toy_run):
    adagm("export", toy_run, "--out", toy_run.with_name("bundle"))
    return toy_run.with_name("bundle")
