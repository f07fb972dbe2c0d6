"""The CPU image, run as Compose runs it. `make image` gives these tests a network of their own."""

import json
import re
import shutil
import subprocess
import tomllib
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any

import httpx
import pytest

from tests.commands import until
from tests.corpus import ABSTRACT
from tests.image.build import BUILDAH, ROOT, compose, output
from tests.image.container import Container, created, flags_of

ADDRESS = "127.0.0.2"  # which a service that listens on 127.0.0.1 alone would not answer
BUNDLE = ROOT / "adagm/models/default"
KEY = "a-key"


@pytest.fixture(scope="module", autouse=True)
def network() -> None:
    assert output("ip", "-brief", "link", "show", "up") == "", "run these by `make image`"
    output("ip", "link", "set", "lo", "up")


@pytest.fixture(scope="module")
def service(tmp_path_factory: pytest.TempPathFactory) -> Any:
    folder = tmp_path_factory.mktemp("mounts")
    manifest = shutil.copytree(BUNDLE, folder / "bundle") / "manifest.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"name": "mounted"}))
    (folder / "thesauri").mkdir()
    (folder / "thesauri/terms.txt").write_text("Heat pump\nGas boiler\nInsulation\n")
    return compose(
        "cpu",
        ADAGM_BUNDLE=f"{folder}/bundle",
        ADAGM_THESAURI=f"{folder}/thesauri",
        ADAGM_THESAURUS="home=/thesauri/terms.txt",
        ADAGM_API_KEY=KEY,
        ADAGM_WORKERS="2",
    )["adagm"]


@pytest.fixture(scope="module")
def container(service: Any) -> Iterator[Container]:
    with created(service["image"], *flags_of(service)) as container:
        yield container


@pytest.fixture
def http(service: Any) -> Iterator[httpx.Client]:
    url = f"http://{ADDRESS}:{service['ports'][0]['target']}"
    headers = {"Authorization": f"Bearer {KEY}"}
    with httpx.Client(base_url=url, headers=headers, timeout=60, trust_env=False) as client:
        yield client


def open_word_file(http: httpx.Client) -> httpx.Response:
    return http.post(
        "/page/read?name=abstract.docx",
        content=(ROOT / "tests/formats/exports/abstract.docx").read_bytes(),
        headers={"Content-Type": "application/octet-stream"},
    )


def test_it_answers_as_its_own_user_from_the_mounts(
    container: Container, http: httpx.Client
) -> None:
    assert not container.is_healthy()
    with container.serving() as (_, main):
        assert {*main.uids(), *main.gids()} == {10001}
        request = {"text": "We compare heat pumps with gas boilers.", "thesaurus": "home"}
        answer = http.post("/keyphrases", json=request).json()
        assert answer["model"].startswith("mounted ")
        assert answer["keyphrases"]
        assert {"Heat pump", "Gas boiler"} <= {each["label"] for each in answer["subjects"]}
        assert http.get("/model", headers={"Authorization": ""}).status_code == 401
        assert open_word_file(http).status_code == 200
        # Compose makes the root read-only, which buildah cannot.
        root = Path(output(*BUILDAH, "mount", container.name))
        assert output("find", root, "-user", "10001") == ""


def test_prometheus_scrapes_it(container: Container, http: httpx.Client, tmp_path: Path) -> None:
    (tmp_path / "hosts").write_text(f"{ADDRESS} adagm\n")
    script = 'mount --bind hosts /etc/hosts && exec prometheus "$0" --storage.tsdb.path=data'
    config = f"--config.file={ROOT}/docker/prometheus/prometheus.yml"
    query = {"query": 'adagm_requests_total{job="adagm", route="/keyphrases", status="200"} == 1'}

    def counted() -> Any:
        with suppress(httpx.HTTPError):
            answer = http.get("http://127.0.0.1:9090/api/v1/query", params=query)
            return answer.raise_for_status().json()["data"]["result"]

    with (
        container.serving(),
        subprocess.Popen(
            ["unshare", "--mount", "sh", "-c", script, config], cwd=tmp_path
        ) as scraper,
    ):
        try:
            http.post("/keyphrases", json={"text": ABSTRACT})
            [series] = until(counted)
        finally:
            scraper.terminate()
    assert series["metric"]["instance"] == "adagm:8000"


def test_sigterm_lets_accepted_work_finish(
    container: Container, service: Any, http: httpx.Client
) -> None:
    batch = {"documents": [{"text": ABSTRACT * 4}] * 100}
    with container.serving() as (buildah, main), ThreadPoolExecutor() as pool:
        accepted = pool.submit(http.post, "/keyphrases/batch", json=batch)
        until(lambda: accepted.done() or "adagm_queue_depth 1" in http.get("/metrics").text)
        main.terminate()
        assert not accepted.done()
        assert buildah.wait(int(service["stop_grace_period"].removesuffix("s"))) == 0
        results = accepted.result().json()["results"]
    assert [bool(each["keyphrases"]) for each in results] == [True] * 100


def test_its_own_bundle_is_served_with_no_settings_and_no_extra(
    service: Any, http: httpx.Client
) -> None:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    files = {re.split(r"[\[>]", each)[0] for each in project["optional-dependencies"]["files"]}
    files.remove("markdown-it-py")  # rich needs it too
    with created(service["image"]) as container:
        output(*container.command("venv/bin/pip", "uninstall", "-qy", *files, as_root=True))
        with container.serving():
            assert http.post("/keyphrases", json={"text": ABSTRACT}).json()["keyphrases"]
            assert "pip install '.[files]'" in open_word_file(http).text
        refusal = container.run("venv/bin/adagm", "train", "--out", "/tmp/run")
        assert "pip install '.[train]'" in refusal.stderr
        assert (
            "No module named 'torch'"
            in container.run("venv/bin/python", "-c", "import torch").stderr
        )
