"""The CUDA image, as far as it can be checked with no GPU: `make image VARIANT=cuda`."""

from tests.image.build import compose
from tests.image.container import created

# NVIDIA's wheels are not on the loader's path: a name resolves once ONNX Runtime has preloaded it.
# cuDNN, cuFFT and NVRTC are not linked but opened on first use, so they are loaded by their paths.
LOAD_EACH = r"""
import ctypes, pathlib, re, subprocess, onnxruntime

onnxruntime.preload_dlls()
site = pathlib.Path(onnxruntime.__file__).parents[1]
provider = site / "onnxruntime/capi/libonnxruntime_providers_cuda.so"
linked = re.findall(r"(\S+) =>", subprocess.check_output(["ldd", provider], text=True))
opened = [path for name in ("cudnn", "cufft", "nvrtc") for path in site.glob(f"*/*/lib/lib{name}*")]
for library in linked + sorted(opened):
    try:
        ctypes.CDLL(library)
        print("loaded", pathlib.Path(library).name)
    except OSError as error:
        print("missing", str(error).partition(":")[0])
"""


def test_the_providers_libraries_load_but_for_the_drivers() -> None:
    with created(compose("cuda")["adagm"]["image"]) as container:
        run = container.run("venv/bin/python", "-c", LOAD_EACH)
    print(run.stdout, run.stderr)
    lines = set(run.stdout.splitlines())
    assert run.returncode == 0
    for name in ("cublas.so.13", "cudnn_adv.so.9", "cufft.so.12", "nvrtc.so.13"):
        assert f"loaded lib{name}" in lines
    assert {line for line in lines if not line.startswith("loaded")} == {"missing libcuda.so.1"}
