"""Empty CUDA libraries, with which ONNX Runtime's real CUDA provider opens a graph without a GPU.

That shows where each node would run, and nothing about results or speed.
"""

import re
import subprocess
from pathlib import Path

import onnxruntime

CAPI = Path(onnxruntime.__file__).parent / "capi"
PROVIDER = CAPI / "libonnxruntime_providers_cuda.so"

_ALLOCATE = "(void **p, size_t n) { *p = calloc(n + 1, 1); return 0; }"
_COPY = "(void *to, void *from, size_t n) { memcpy(to, from, n); return 0; }"
_HANDLE = "(void **p) { *p = malloc(8); return 0; }"
_BODIES = {
    "cudaMalloc|cudaMallocHost|cudaHostAlloc": _ALLOCATE,
    "cudaMemcpy|cudaMemcpyAsync": _COPY,
    "cudaGetDeviceCount": "(int *n) { *n = 1; return 0; }",
    "cudaMemGetInfo|cuMemGetInfo_v2": "(size_t *free, size_t *all)"
    " { *free = *all = 1ul << 34; return 0; }",
    "cudnnDropoutGetStatesSize": "(void *handle, size_t *n) { *n = 8; return 0; }",
    "cudnnGetTensorNdDescriptor": "(void *t, int n, int *kind, int *rank, int *sizes, int *strides)"
    " { *rank = n; while (n--) sizes[n] = strides[n] = 1; return 0; }",
    "cudnnGetRNNTempSpaceSizes": "(void *a, void *b, int c, void *d, size_t *work, size_t *more)"
    " { *work = *more = 8; return 0; }",
    "cudaGetDevice": "(int *n) { *n = 0; return 0; }",
    "cudnnGetVersion": "() { return 91000; }",
    r"cudnnCreate\w*|cublas\w*Create\w*|cudaStreamCreate\w*": _HANDLE,
    "cudnnGetRNNWeightParams": "(void *a, void *b, int c, size_t d, void *e, int f,"
    " void *g, void **m, void *h, void **v) { *m = *v = e; return 0; }",
    r"\w+": "() { return 0; }",
}


def build(folder):
    def output(*command):
        return subprocess.run(
            [*command, PROVIDER], capture_output=True, text=True, check=True
        ).stdout

    needed = re.findall(r"\[(libcu\w+\.so\.\d+)\]", output("readelf", "-d"))
    libraries = {name: set() for name in needed}
    for symbol, library in re.findall(r" U (_*cu\w+)(?:@(\S+))?", output("nm", "-D", "-u")):
        libraries[library or "libcuda.so.1"].add(symbol)
    # cuDNN is opened at run time, so its names are only strings.
    cudnn = {name.decode() for name in re.findall(rb"cudnn[A-Z]\w+(?=\0)", PROVIDER.read_bytes())}
    libraries |= {"libcudnn.so.9": cudnn, "libcudnn.so": cudnn}
    for name, symbols in libraries.items():
        bodies = (
            f"long {s}{next(b for p, b in _BODIES.items() if re.fullmatch(p, s))}" for s in symbols
        )
        (folder / "stub.c").write_text(
            "#include <stdlib.h>\n#include <string.h>\n" + "\n".join(bodies)
        )
        (folder / "stub.map").write_text(f"{name} {{ global: *; }};")
        linking = f"-Wl,-soname,{name},--version-script=stub.map"
        subprocess.run(
            ["gcc", "-shared", "-fPIC", linking, "stub.c", "-o", name], cwd=folder, check=True
        )
