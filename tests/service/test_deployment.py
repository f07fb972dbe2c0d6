"""The files for Compose, Kubernetes and GitHub Actions. `make image` tests the image itself."""

import json
import subprocess
from pathlib import Path

import kubernetes_validate
import pytest
import yaml

from service.settings import Settings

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


def test_actionlint_accepts_the_workflow(program):
    workflow = ROOT / ".github/workflows/test.yml"
    assert subprocess.run([program("actionlint"), workflow], cwd=ROOT).returncode == 0
    steps = yaml.safe_load(workflow.read_text())["jobs"]["test"]["steps"]
    assert steps[-1]["run"] == "make test"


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
