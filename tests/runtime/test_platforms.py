import asyncio
import tomllib
from contextlib import suppress
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from adagm.collection import pool
from service import worker

PROJECT = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]


@pytest.mark.parametrize(
    ("system", "machine", "build", "version"),
    [
        ("linux", "x86_64", "onnxruntime-gpu", "1.32.0"),
        ("win32", "AMD64", "onnxruntime-gpu", "1.32.0"),
        ("linux", "aarch64", "onnxruntime", "1.32.0"),
        ("win32", "ARM64", "onnxruntime", "1.32.0"),
        ("darwin", "arm64", "onnxruntime", "1.32.0"),
        ("darwin", "x86_64", "onnxruntime", "1.23.2"),
    ],
)
def test_each_platform_gets_one_onnx_runtime_that_it_has(system, machine, build, version):
    pins = (Path(__file__).parents[2] / "constraints.txt").read_text().splitlines()

    def for_platform(lines):
        wanted = [Requirement(line.split(" #")[0]) for line in lines if line.startswith("onnxrun")]
        platform = {"sys_platform": system, "platform_machine": machine}
        return [each for each in wanted if not each.marker or each.marker.evaluate(platform)]

    wanted = for_platform(PROJECT["dependencies"] + PROJECT["optional-dependencies"]["cuda"])
    assert {each.name for each in wanted} == {build}
    wanted += [pin for pin in for_platform(pins) if pin.name == build]
    assert all(version in each.specifier for each in wanted)


def test_on_windows_workers_take_the_loop_that_can_share_a_socket(monkeypatch):
    monkeypatch.setattr("sys.platform", "win32")
    assert worker.loop_factory(None) is asyncio.SelectorEventLoop


def test_on_windows_a_pool_stays_within_61_processes(monkeypatch):
    sizes = []

    def executor(size, *_):
        sizes.append(size)
        raise InterruptedError

    monkeypatch.setattr(pool, "ProcessPoolExecutor", executor)
    monkeypatch.setattr(pool, "replace", lambda tagger: tagger)
    monkeypatch.setattr("sys.platform", "win32")
    with suppress(InterruptedError):
        next(pool.on_cores([[]] * 3, None, 128))
    assert sizes == [61]
