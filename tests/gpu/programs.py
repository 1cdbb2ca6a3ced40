"""What the tests of GPU code share."""

import re
import tomllib

from gpu.toolkits import NVIDIA, POCL
from harness import REPOSITORY, run

CLASSICS = REPOSITORY / "benches/gpu_kernels"
EVERY_TARGET = ["extension", "spirv", "ptx", "hsaco"]


def exports_of(folder):
    return tomllib.loads((folder / "pycc.toml").read_text())["module"][0]["exports"]


def kernel(signature, **options):
    return {"kind": "kernel", "signature": signature, **options}


def marked_line(source, mark):
    """The number of the one line that has this text."""
    [number] = [n for n, line in enumerate(source.splitlines(), 1) if mark in line]
    return number


def validate(module):
    """Fail unless the makers' tools accept its SPIR-V and PTX, and give the kernels of its hsaco."""
    [spirv], [ptx], [hsaco] = (
        module.folder.glob(f"build/*.{it}") for it in ["spv", "ptx", "hsaco"]
    )
    run(POCL / "bin/spirv-val", "--target-env", "spv1.2", spirv)
    run(NVIDIA / "cuda_nvcc/bin/ptxas", "-arch=sm_80", "-O0", ptx, "-o", ptx.with_suffix(".cubin"))
    assert " UND " not in run("llvm-readelf-22", "--dyn-syms", hsaco).split("UND", 1)[1]
    notes = run("llvm-readelf-22", "--notes", hsaco)
    kernels = re.split(r"^  - ", notes.split("amdhsa.kernels:")[1], flags=re.MULTILINE)[1:]
    return {name[1]: it for it in kernels if (name := re.search(r"\n    \.name: +(\S+)", it))}
