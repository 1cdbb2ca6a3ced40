"""The files for users' own hosts, the C library, and the stub."""

import json
import re
import sys
from pathlib import Path

import pytest
from gpu.programs import kernel, validate
from gpu.toolkits import POCL
from harness import build, project, pycc, run

C = Path(__file__).parent / "c"
STRICT = ["cc", "-std=c99", "-Wall", "-Wextra", "-Werror"]


def described(classics):
    kernels = json.loads((classics.folder / "build/classics.kernels.json").read_text())["kernels"]
    return {it["entry"]: it for it in kernels}


def test_each_form_has_the_kernels_that_are_described(classics):
    amd, entries = validate(classics), set(described(classics))
    spirv = run(POCL / "bin/spirv-dis", classics.folder / "build/classics.spv")
    ptx = (classics.folder / "build/classics.ptx").read_text()
    assert len(entries) == 10
    assert entries == set(amd) == set(re.findall(r"\.entry (\w+)", ptx))
    assert entries == set(re.findall(r'OpEntryPoint Kernel %\w+ "(\w+)"', spirv))

    arguments = re.findall(
        r"\.offset: +(\d+)\s+\.size: +(\d+)\s+\.value_kind: +(\w+)", amd["saxpy"]
    )
    array = [("8", "global_buffer"), *[("8", "by_value")] * 3]
    expected = [("8", "global_buffer"), ("4", "by_value"), *array, *array]
    assert arguments == [(str(8 * k), *it) for k, it in enumerate(expected)]
    assert re.search(r"\.group_segment_fixed_size: +2048\n", amd["matmul"])
    header = run("llvm-readelf-22", "-h", classics.folder / "build/classics.hsaco")
    assert all(it in header for it in ["DYN", "HSA", "gfx90a"])


def test_a_guard_leaves_only_the_checks_that_depend_on_data(classics):
    listing = pycc("check", "--print-ir=remove-checks", cwd=classics.folder).stdout
    copies = re.findall(
        r"(\w+)__contiguous, after remove-checks\n(.*?)\n    } {", listing, re.DOTALL
    )
    checks = {name: len(re.findall(r"= (?:index|checked) ", code)) for name, code in copies}
    assert checks == {"saxpy": 0, "stencil": 0, "matmul": 0, "reduce_sum": 0, "histogram": 1}


def test_ptx_keeps_each_rounding(classics):
    """ptxas may fuse a product into a sum unless they name their rounding."""
    ptx = (classics.folder / "build/classics.ptx").read_text()
    assert set(re.findall(r"\s((?:add|mul|fma)\S*\.f32)", ptx)) == {"add.rn.f32", "mul.rn.f32"}


def test_a_host_of_the_users_own_runs_the_spirv(classics, tmp_path):
    host = tmp_path / "host"
    run(*STRICT, f"-I{POCL}/include", C / "host.c", "-l:libOpenCL.so.1", "-o", host)
    y, (number, *values) = map(
        str.split, run(host, classics.folder / "build/classics.spv").splitlines()
    )
    assert y == ["10", "22", "36", "40"]
    saxpy = described(classics)["saxpy"]
    assert saxpy["error_words"] == 3
    assert [it["name"] for it in saxpy["parameters"]] == ["a", "x", "y"]
    error = saxpy["errors"][int(number) - 1]
    message = re.sub(r"\{\w+\}", "{}", error["message"]).format(*values)
    assert (error["class"], message) == (
        "IndexError",
        "index 2 is out of bounds for axis 0 with size 2",
    )
    assert "y[i] =" in (classics.folder / error["file"]).read_text().splitlines()[error["line"] - 1]


@pytest.mark.parametrize("library", ["libclassics.so", "libclassics.a"])
def test_a_c_library_launches(classics, tmp_path, library):
    folder, program = classics.folder / "build", tmp_path / "use"
    run(*STRICT, f"-I{folder}", C / "use.c", folder / library, "-lm", "-o", program)
    y, bounds, size = run(program, env={"LD_LIBRARY_PATH": folder}).splitlines()
    assert y == "12 24 36"
    assert "index 2 is out of bounds" in bounds
    assert "source.py" in bounds
    assert "must be positive" in size


def test_the_stub_knows_launches(classics):
    (classics.folder / "use.py").write_text(
        "import classics, numpy as np\n"
        "x = np.zeros(4, np.float32)\n"
        "y = classics.to_device(x)\n"
        "classics.saxpy[1, (4,)](2.0, x, y)\n"
        "x = y.copy_to_host()\n"
        "classics.saxpy[1, 4](2.0, x)  # type: ignore[call-arg]\n"
    )
    run(sys.executable, "-m", "mypy", "--strict", "use.py", cwd=classics.folder)


SOURCE = "def größe(a): a[0] = 1"


def test_device_code_alone_needs_no_c_compiler_and_is_cleaned_away():
    folder = project(
        SOURCE, {"größe": kernel("(f8[::1])")}, emit=["ptx", "hsaco"], amd_gpu="gfx1100"
    )
    done = pycc("build", cwd=folder, env={"LLD": "no-such-linker"})
    assert (done.returncode, "no-such-linker" in done.stderr) == (1, True)
    assert pycc("build", cwd=folder, env={"CC": "false"}).returncode == 0
    [hsaco] = folder.glob("build/*.hsaco")
    assert "gfx1100" in run("llvm-readelf-22", "-h", hsaco)
    assert ".entry gru00f6u00dfe(" in hsaco.with_suffix(".ptx").read_text()
    assert pycc("clean", cwd=folder).returncode == 0
    assert not list(folder.glob("build/*"))


def test_a_module_without_kernels_has_none_of_this():
    contents = build(SOURCE, {"größe": "(f8[::1])"}).path.read_bytes()
    assert not re.search(b"OpenCL|cuInit|to_device", contents)
