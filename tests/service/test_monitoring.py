"""Debian's Prometheus, with the shipped configuration, against the real service."""

import json
import math
import shutil
import socket
import subprocess
from contextlib import suppress
from pathlib import Path

import httpx
import yaml

from tests.commands import until
from tests.corpus import ABSTRACT

DOCKER = Path(__file__).parents[2] / "docker"


def test_promtool_accepts_the_configuration_and_the_metrics(program, http):
    http.post("/keyphrases", json={"text": ABSTRACT})
    promtool = program("promtool")
    assert (
        subprocess.run(
            [promtool, "check", "config", DOCKER / "prometheus/prometheus.yml"]
        ).returncode
        == 0
    )
    assert (
        subprocess.run(
            [promtool, "check", "metrics"], input=http.get("/metrics").content
        ).returncode
        == 0
    )


def test_labels_are_bounded_and_buckets_start_at_a_millisecond(http):
    http.get("/made-up-path")
    exposition = http.get("/metrics").text
    assert "made-up" not in exposition
    assert 'adagm_inference_duration_seconds_bucket{le="0.001"}' in exposition


def test_prometheus_answers_every_query_of_the_dashboard(program, server, http, tmp_path):
    folder = shutil.copytree(DOCKER / "prometheus", tmp_path / "etc")
    config = yaml.safe_load((folder / "prometheus.yml").read_text())
    config["global"] = {"scrape_interval": "1s", "evaluation_interval": "1s"}
    config["scrape_configs"][0]["static_configs"][0]["targets"] = [f"127.0.0.1:{server.port}"]
    (folder / "prometheus.yml").write_text(yaml.dump(config))
    with socket.create_server(("127.0.0.1", 0)) as probe:
        address = f"127.0.0.1:{probe.getsockname()[1]}"
    flags = [
        f"--config.file={folder}/prometheus.yml",
        f"--storage.tsdb.path={tmp_path}/data",
        f"--web.listen-address={address}",
    ]
    panels = json.loads((DOCKER / "grafana/dashboard.json").read_text())["panels"]
    queries = [target["expr"] for panel in panels for target in panel["targets"]]
    assert any(
        "histogram_quantile(0.95" in query and "request_duration" in query for query in queries
    )

    with (
        subprocess.Popen([program("prometheus"), *flags], stderr=subprocess.DEVNULL) as prometheus,
        httpx.Client(base_url=f"http://{address}/api/v1") as api,
    ):

        def answered(query):
            http.post("/keyphrases", json={"text": ABSTRACT})
            with suppress(httpx.HTTPError):
                series = (
                    api.get("query", params={"query": query})
                    .raise_for_status()
                    .json()["data"]["result"]
                )
                return series and all(math.isfinite(float(each["value"][1])) for each in series)

        try:
            until(lambda: all(map(answered, queries)))
            [group] = api.get("rules").json()["data"]["groups"]
        finally:
            prometheus.terminate()
    assert {rule["health"] for rule in group["rules"]} == {"ok"}
