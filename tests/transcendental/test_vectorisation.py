"""Each function's loop holds vector arithmetic of the CPU's full width, and needs no libm."""

import platform
import re
import subprocess

import pytest
from harness import project, pycc
from transcendental.programs import FUNCTIONS, program

# For each CPU, how a multiplication of full float32 and of full float64 vectors is disassembled.
MULTIPLICATIONS = {
    "x86_64": {
        "x86-64": (r"\tmulps ", r"\tmulpd "),
        "x86-64-v3": (r"\tv(mul|fmadd\d+)ps .*%ymm", r"\tv(mul|fmadd\d+)pd .*%ymm"),
        "x86-64-v4": (r"\tv(mul|fmadd\d+)ps .*%zmm", r"\tv(mul|fmadd\d+)pd .*%zmm"),
    },
    "aarch64": {"generic": (r"\tfm(ul|la)\tv\d+\.4s", r"\tfm(ul|la)\tv\d+\.2d")},
}[platform.machine()]

LIBM = r"(?:a?(?:sin|cos|tan)h?|atan2|exp\w*|log\w*|pow|cbrt|hypot|erfc?|sqrt|fma|rint|ldexp)f?"


def objdump(option, library):
    return subprocess.check_output(["objdump", option, library], text=True)


@pytest.mark.parametrize("cpu", MULTIPLICATIONS)
@pytest.mark.parametrize("name", FUNCTIONS)
def test_the_loop_is_vectorised(name, cpu):
    folder = project(*program([name]), cpu=cpu)
    done = pycc("build", cwd=folder)
    assert done.returncode == 0, done.stderr
    [library] = folder.glob("*.abi3.so")

    code = objdump("--disassemble", library)
    for pattern in MULTIPLICATIONS[cpu]:
        assert len(re.findall(pattern, code)) >= 4, pattern
    imported = re.findall(rf"\*UND\*.* ({LIBM})$", objdump("--dynamic-syms", library), re.MULTILINE)
    assert set(imported) == ({name, f"{name}f"} if name in ("sin", "cos", "tan") else set())
