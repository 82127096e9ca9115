#!/usr/bin/env bash
# Every file of kernels is also CUDA, which keeps them to what NVIDIA's compiler takes.
set -euo pipefail
if [[ -n ${D2NNC_SANITIZED:-} ]]; then
    echo "skipped: it runs in the plain build"
    exit 77
fi
if ! library=$("$SOURCE/scripts/find-nvrtc"); then
    echo "skipped: needs NVRTC, from the CUDA toolkit or conda-forge's cuda-nvrtc"
    exit 77
fi
python3 "$SOURCE/tests/gpu/nvrtc.py" "$library"
