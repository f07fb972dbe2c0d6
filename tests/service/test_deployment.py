"""Docker and Kubernetes, as far as they can be checked with no engine or cluster."""

import json
import os
import shutil
import subprocess
from fnmatch import fnmatch
from pathlib import Path

import httpx
import kubernetes_validate
import pytest
import yaml

from benchmarks.server import serving
from service.settings import Settings
from tests.corpus import ABSTRACT

ROOT = Path(__file__).parents[2]
MANIFESTS = {
    path.stem: yaml.safe_load(path.read_text())
    for path in (ROOT / "docker/kubernetes").glob("*.yml")
}


def longest_shutdown(environment):
    settings = Settings(drain_seconds=environment.get("ADAGM_DRAIN_SECONDS", 0))
    return settings.drain_seconds + settings.body_seconds + settings.deadline_seconds + 2


@pytest.mark.parametrize(
    ("overlay", "device"), [([], "cuda"), (["-f", "docker/compose.cpu.yml"], "cpu")]
)
def test_compose_files(program, overlay, device):
    command = [
        program("docker-compose"),
        "-f",
        "docker-compose.yml",
        *overlay,
        "config",
        "--format",
        "json",
    ]
    services = json.loads(
        subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, check=True).stdout
    )["services"]
    adagm = services["adagm"]
    assert set(services) == {"adagm", "prometheus", "grafana"}
    assert adagm["environment"]["ADAGM_DEVICE"] == device
    devices = (
        adagm.get("deploy", {}).get("resources", {}).get("reservations", {}).get("devices", [])
    )
    assert [each["capabilities"] for each in devices] == [["gpu"]] * (device == "cuda")
    assert int(adagm["stop_grace_period"].removesuffix("s")) > longest_shutdown(
        adagm["environment"]
    )
    volumes = [volume for service in services.values() for volume in service["volumes"]]
    assert all(Path(volume["source"]).exists() for volume in volumes if volume["type"] == "bind")


def test_the_dockerfiles_commands_work_on_the_files_that_it_copies(tmp_path):
    lines = (ROOT / "docker/Dockerfile").read_text().splitlines()
    steps = [line.split(maxsplit=1) for line in lines if line and not line.startswith("#")]
    allowed = [
        line[1:] for line in (ROOT / ".dockerignore").read_text().split() if line.startswith("!")
    ]
    for *sources, target in (
        rest.split() for kind, rest in steps if kind == "COPY" and "--from" not in rest
    ):
        for source in sources:
            assert any(fnmatch(source, pattern) for pattern in allowed)
            if (ROOT / source).is_dir():
                shutil.copytree(
                    ROOT / source, tmp_path / target, ignore=shutil.ignore_patterns("__pycache__")
                )
            else:
                (tmp_path / target).mkdir(exist_ok=True)
                shutil.copy(ROOT / source, tmp_path / target)
    last = dict(steps)
    python = (shutil.which("python") and "python") or "python3"
    subprocess.run(
        last["RUN"].replace("python", python, 1),
        shell=True,
        cwd=tmp_path,
        env=os.environ | {"EXTRAS": ""},
        check=True,
    )
    shutil.rmtree(tmp_path / "source")  # the last stage takes the environment alone
    assert not list(tmp_path.glob("venv/lib/*/site-packages/torch"))
    assert not last["USER"].startswith(("0", "root"))

    with serving(
        command=json.loads(last["ENTRYPOINT"]) + json.loads(last["CMD"]), cwd=tmp_path
    ) as server:
        assert httpx.post(f"{server.url}/keyphrases", json={"text": ABSTRACT}).json()["keyphrases"]
        check = json.loads(last["HEALTHCHECK"].partition("CMD")[2])
        assert (
            subprocess.run(
                check, cwd=tmp_path, env=os.environ | {"ADAGM_PORT": str(server.port)}
            ).returncode
            == 0
        )
    for command, extra in (
        (["train", "--out", "run"], "train"),
        (["predict", str(ROOT / "README.md")], "files"),
    ):
        refusal = subprocess.run(
            ["venv/bin/adagm", *command], cwd=tmp_path, capture_output=True, text=True
        )
        assert f"pip install '.[{extra}]'" in refusal.stderr
    shutil.rmtree(tmp_path / "venv")


@pytest.mark.parametrize("name", ["deployment", "service", "autoscaler"])
def test_kubernetes_manifests_fit_their_schemas(name):
    version = kubernetes_validate.utils.latest_version()
    kubernetes_validate.validate(MANIFESTS[name], version, strict=True)
    with pytest.raises(kubernetes_validate.ValidationError):
        kubernetes_validate.validate(
            MANIFESTS[name] | {"spec": {"misspelt": 1}}, version, strict=True
        )


def test_the_pod_has_a_gpu_real_probes_and_time_to_drain(http):
    pod = MANIFESTS["deployment"]["spec"]["template"]["spec"]
    [container] = pod["containers"]
    assert container["resources"]["limits"]["nvidia.com/gpu"] == 1
    assert all(
        http.get(container[f"{kind}Probe"]["httpGet"]["path"]).is_success
        for kind in ("startup", "readiness", "liveness")
    )
    environment = {variable["name"]: variable.get("value") for variable in container["env"]}
    assert pod["terminationGracePeriodSeconds"] > longest_shutdown(environment)


def test_a_gpu_pod_finds_gkes_driver_and_updates_without_a_spare_gpu():
    assert "LD_LIBRARY_PATH=/usr/local/nvidia/lib64" in (ROOT / "docker/Dockerfile").read_text()
    deployment = yaml.safe_load((ROOT / "docker/kubernetes/deployment.yml").read_text())
    assert deployment["spec"]["strategy"]["rollingUpdate"] == {"maxSurge": 0, "maxUnavailable": 1}
