"""Compiles every file of kernels as CUDA, with the NVRTC library that is named."""

import ctypes
import re
import sys
from pathlib import Path

SOURCES = Path(__file__).resolve().parents[2] / "src"
OPTIONS = [b"-DGROUP=256", b"-DLOCAL_POINTS=6000"]


def complaint(nvrtc, name, text):
    """None if it compiles, as far as machine code: only then is its local memory checked."""
    count = ctypes.c_int()
    nvrtc.nvrtcGetNumSupportedArchs(ctypes.byref(count))
    architectures = (ctypes.c_int * count.value)()
    nvrtc.nvrtcGetSupportedArchs(architectures)
    options = [*OPTIONS, b"--gpu-architecture=sm_%d" % architectures[0]]
    program, size = ctypes.c_void_p(), ctypes.c_size_t()
    source = (SOURCES / "gpu/prelude.cl").read_text(encoding="utf-8") + text
    assert not nvrtc.nvrtcCreateProgram(ctypes.byref(program), source.encode(), name.encode(), 0,
                                        None, None)
    failed = nvrtc.nvrtcCompileProgram(program, len(options),
                                       (ctypes.c_char_p * len(options))(*options))
    nvrtc.nvrtcGetProgramLogSize(program, ctypes.byref(size))
    log = ctypes.create_string_buffer(size.value)
    nvrtc.nvrtcGetProgramLog(program, log)
    nvrtc.nvrtcDestroyProgram(ctypes.byref(program))
    return log.value.decode() if failed else None


def with_headers(path):
    return re.sub(r'(?m)^#include "(.*)"$',
                  lambda match: (SOURCES / match[1]).read_text(encoding="utf-8"),
                  path.read_text(encoding="utf-8"))


def main():
    nvrtc = ctypes.CDLL(sys.argv[1])
    assert "float8" in complaint(nvrtc, "opencl_only", "KERNEL wide(GLOBAL float8 *x) {}")
    paths = sorted(SOURCES.rglob("*_kernels.cl"))
    complaints = {path.name: complaint(nvrtc, path.name, with_headers(path)) for path in paths}
    for name, log in complaints.items():
        print(f"{name}: {'compiles' if log is None else log}")
    sys.exit(not paths or any(log is not None for log in complaints.values()))


main()
