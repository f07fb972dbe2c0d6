import json
import os
import subprocess
import sys

import pytest

from adagm import KeyphraseGenerator
from tests import cuda_stand_ins
from tests.commands import start

PLACEMENT = """
import json
from adagm.runtime.bundle import DEFAULT_BUNDLE, ENCODER, STEP
from adagm.runtime.devices import Device

nodes = []
for graph in (ENCODER, STEP):
    options = Device("cuda").options()
    options.add_session_config_entry("session.record_ep_graph_assignment_info", "1")
    session = Device("cuda").open(DEFAULT_BUNDLE / graph, options)
    for part in session.get_provider_graph_assignment_info():
        nodes += [(node.op_type, part.ep_name) for node in part.get_nodes()]
print(json.dumps(nodes))
"""


def test_every_node_of_the_shipped_graphs_is_placed_on_cuda(tmp_path, program):
    if not cuda_stand_ins.PROVIDER.exists():
        pytest.skip("this platform's ONNX Runtime has no CUDA provider")
    program("gcc")
    cuda_stand_ins.build(tmp_path)
    env = os.environ | {"LD_LIBRARY_PATH": str(tmp_path)}
    printed = subprocess.run(
        [sys.executable, "-c", PLACEMENT], env=env, stdout=subprocess.PIPE, check=True
    )
    nodes = json.loads(printed.stdout.splitlines()[-1])
    assert {"GRU", "MatMul", "Softmax", "ScatterElements", "TopK", "Gather"} <= {
        kind for kind, _ in nodes
    }
    assert [kind for kind, provider in nodes if provider != "CUDAExecutionProvider"] == []


def test_asking_for_cuda_without_it_fails_at_start_with_the_cause():
    hidden = os.environ | {"CUDA_VISIBLE_DEVICES": "-1"}
    process = start(
        "serve", "--device", "cuda", "--port", 0, env=hidden, stderr=subprocess.PIPE, text=True
    )
    message = process.communicate(timeout=90)[1]
    assert process.returncode == 1
    assert message.startswith("Error: ")
    assert "CUDA" in message


def test_auto_says_what_it_chose(caplog):
    with caplog.at_level("INFO", "adagm"):
        device = KeyphraseGenerator(device="auto").device
    assert {"cpu": "using the CPU: ", "cuda": "using CUDA"}[device] in caplog.text
