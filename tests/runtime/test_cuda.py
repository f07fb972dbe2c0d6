import json
import os
import subprocess
import sys

import pytest

from adagm import KeyphraseGenerator
from tests.commands import start
from tests.runtime import cuda_stand_ins

PLACEMENT = """
import json
from adagm.bundle.manifest import DEFAULT_BUNDLE
from adagm.runtime.network import ENCODER, STEP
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
GROWING_BATCHES = """
from adagm.decoding.beams import Search
from adagm.decoding.fixed import fixed
from adagm.pipeline.model import Model
from adagm.text.windows import read_windows

model = Model.load(None, "cuda", 1, gpu_memory_mb=384)
window = next(read_windows(model.lexicon.analyser(), "", "warm " * 256))
most = model.device.batch_tokens // 256
for count in [*range(1, most + 1), most, most]:
    fixed(model.network.encode([model.lexicon.source(window)] * count), [Search(16)] * count)
print(most)
"""
WARM_UP = """
import json
from adagm import DeviceError
from adagm.pipeline.model import Model

def device(choice, *limits):
    try:
        return Model.load(None, choice, 1, *limits).device.kind
    except DeviceError as error:
        return str(error)

cases = [("cuda", 128), ("cuda", 128, 700), ("auto", 128, 30_000), ("cuda", 128, 30_000)]
print(json.dumps([device(*case) for case in cases]))
"""


@pytest.fixture(scope="module")
def on_stand_ins(tmp_path_factory, program):
    """Runs a script over the stand-in libraries, and reads its last line."""
    if not cuda_stand_ins.PROVIDER.exists():
        pytest.skip("this platform's ONNX Runtime has no CUDA provider")
    program("gcc")
    cuda_stand_ins.build(folder := tmp_path_factory.mktemp("cuda"))

    def run(script):
        env = os.environ | {"LD_LIBRARY_PATH": str(folder)}
        printed = subprocess.check_output([sys.executable, "-c", script], env=env)
        return json.loads(printed.splitlines()[-1])

    return run


def test_the_arena_holds_full_batches_after_growing_ones(on_stand_ins):
    assert on_stand_ins(GROWING_BATCHES) == 19


def test_warm_up_fits_small_caps_and_a_failure_there_is_a_device_error(on_stand_ins):
    *devices, failure = on_stand_ins(WARM_UP)
    assert devices == ["cuda", "cuda", "cpu"]
    assert "30000 tokens within 128 MB" in failure


def test_every_node_of_the_shipped_graphs_is_placed_on_cuda(on_stand_ins):
    nodes = on_stand_ins(PLACEMENT)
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


def test_without_a_driver_auto_logs_one_calm_line(caplog, capfd, monkeypatch):
    monkeypatch.setattr("adagm.runtime.devices._DRIVER", "libnothing.so")
    monkeypatch.setattr("onnxruntime.get_available_providers", lambda: ["CUDAExecutionProvider"])
    with caplog.at_level("INFO", "adagm"):
        KeyphraseGenerator(device="auto")
    assert caplog.messages == [
        "using the CPU: CUDA needs an NVIDIA driver, and this machine has none"
    ]
    assert capfd.readouterr() == ("", "")
