"""kernels/gcn/simd.wasm is what kernels/gcn/simd.c compiles to. Run this file as a script to rebuild it."""

import subprocess
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path

KERNELS = Path(__file__).parents[2] / "kernels" / "gcn"
COMPILE = "cc -target wasm32-freestanding -O3 -msimd128 -fPIC -nostdlib -g0 -c"
LINK = "wasm-ld -shared --experimental-pic --no-entry --strip-all simd.o -o simd.wasm"


def compiled():
    zig = [sys.executable, "-m", "ziglang"]
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([*zig, *COMPILE.split(), KERNELS / "simd.c", "-o", "simd.o"], cwd=folder, check=True)
        subprocess.run([*zig, *LINK.split()], cwd=folder, check=True)
        return Path(folder, "simd.wasm").read_bytes()


def test_the_committed_module_is_current():
    from support.browser import require

    require(find_spec("ziglang"), "ziglang")
    assert compiled() == (KERNELS / "simd.wasm").read_bytes()


if __name__ == "__main__":
    (KERNELS / "simd.wasm").write_bytes(compiled())
