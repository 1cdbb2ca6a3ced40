"""`debug = true`, under a real gdb."""

import re
import subprocess
import sys

import numpy as np
import pytest
from harness import Module, pycc, run
from outputs.libraries import FORMS, built, program

SOURCE = """\
    import numpy as np
    from shapes.curves import bend

    STEPS = np.linspace(0.0, 1.0, 5)

    def total(x, n):
        s = 0.0
        for i in range(n):
            x[i] = bend(x[i])
        for i in range(n):
            s += x[i] * STEPS[i % 5]
        return s

    def ways(n):
        if n < 2:
            return n * n + 1
        return ways(n - 1) * ways(n - 2)

    def blend(x):
        y = np.exp(x) + 1.0
        z = np.sort(y)
        return sum(v * v for v in z) + (z / 3.0).max()
"""
CURVES = """\
    def bend(v):
        w = v * v
        return w / 3.0 + 1.0
"""
EXPORTS = {"total": "f8(f8[:], i8)", "ways": "i8(i8)", "blend": "f8(f8[:])"}
OPTIONS = {"name": "geo", "files": {"shapes/curves.py": CURVES}}
MAIN = """
    #include "geo.h"
    int main(void) {
        double data[3] = {1, 2, 3}, result;
        pycc_f64_1d x = pycc_f64_1d_of(data, 3);
        return geo_total(&x, 3, &result);
    }
"""


@pytest.fixture(scope="module")
def build():
    emit = ["extension", "bytecode", *FORMS]
    return built(SOURCE, EXPORTS, debug=True, cpu="portable", emit=emit, **OPTIONS)


def gdb(folder, commands, *command):
    script = ["set debuginfod enabled off", "set breakpoint pending on", *commands]
    arguments = [
        "gdb",
        "-nx",
        "-batch",
        "-iex=set auto-load off",
        *(f"-ex={line}" for line in script),
        "--args",
        *command,
    ]
    done = subprocess.run(arguments, cwd=folder, capture_output=True, text=True, check=False)
    return done.stdout + done.stderr


def calling(*calls):
    return sys.executable, "-c", "import geo, numpy as np; " + "; ".join(calls)


def frames(said):
    """Those of a backtrace that are Python's, innermost first."""
    return re.findall(
        r"^#\d+ +(?:0x\w+ in )?(\S+) \(\) at (?:\./)?(\S+\.py:\d+)", said, re.MULTILINE
    )


@pytest.mark.parametrize("form", ["shared", "static", "llvm-ir", "asm"])
def test_gdb_stops_in_an_inlined_function_of_a_c_library(build, form, tmp_path):
    main = program(MAIN, {"geo": build}, form, tmp_path)
    said = gdb(build.parent, ["break curves.py:2", "run", "backtrace"], main)
    assert frames(said) == [("bend", "shapes/curves.py:2"), ("total", "source.py:9")], said
    assert "w = v * v" in said and " in main ()" in said


def test_gdb_stops_in_whichever_copy_of_a_loop_runs(build):
    """Short, long, strided and too short: the remainder, vectors, any strides, and checks."""
    inputs = ["np.ones(1), 1", "np.ones(256), 256", "np.ones(4)[::2], 2", "np.ones(1), 2"]
    commands = ["tbreak curves.py:2", "run", "backtrace"]
    for _ in inputs[1:]:
        commands += ["tbreak ways", "continue", "tbreak curves.py:2", "continue", "backtrace"]
    calls = [call for it in inputs for call in (f"geo.total({it})", "geo.ways(1)")]
    said = gdb(build.parent, commands, *calling(*calls))
    assert frames(said) == [("bend", "shapes/curves.py:2"), ("total", "source.py:9")] * 4, said


def test_gdb_stops_on_array_statements_and_on_a_bare_return(build):
    lines = [20, 21, 22]
    commands = [*(f"tbreak source.py:{line}" for line in [*lines, 11, 12]), "run"]
    commands += ["backtrace", "continue"] * 5
    said = gdb(build.parent, commands, *calling("geo.blend(np.ones(9)), geo.total(np.ones(2), 2)"))
    expected = [("blend", f"source.py:{line}") for line in lines]
    expected += [("total", "source.py:11"), ("total", "source.py:12")]
    assert sorted(frames(said)) == expected, said


def test_a_backtrace_has_each_recursive_call(build):
    said = gdb(build.parent, ["break source.py:16", "run", "backtrace"], *calling("geo.ways(5)"))
    assert frames(said)[:5] == [("ways", "source.py:16")] + [("ways", "source.py:17")] * 4, said


def test_profilers_find_names_and_lines(build):
    """perf reads the symbol table, and asks addr2line for the rest."""
    extension = build.parent / "geo.abi3.so"
    for address, name in re.findall(r"(\w+) t (total|blend)\.0\.", run("nm", extension)):
        found = run("addr2line", "-fi", "-e", extension, address).split()
        assert found[-2].startswith(name) and "source.py:" in found[-1]
    assert " t total." in run("nm", extension)


def test_results_are_unchanged(build):
    module = Module(build.parent)
    module.check_all("total", [(np.arange(70.0), 70), (np.arange(3.0), 4)])
    module.check("ways", 6)


def test_lines_follow_an_edit_and_an_export_can_ask_alone():
    exports = {"ways": {"signature": "i8(i8)", "debug": True}, "total": EXPORTS["total"]}
    build = built(SOURCE, exports, emit=["shared"], **OPTIONS)

    def lines():
        table = run("objdump", "--dwarf=decodedline", build / "libgeo.so")
        return {int(line) for line in re.findall(r"^\w+\.py +([1-9]\d*) ", table, re.MULTILINE)}

    before = lines()
    assert before and before <= {4, 14, 15, 16, 17}
    source = build.parent / "source.py"
    source.write_text("# A remark.\n" + source.read_text())
    said = pycc("build", "-v", cwd=build.parent).stderr
    assert "ways" in said and "total" not in said
    assert lines() == {line + 1 for line in before}


def test_without_it_there_are_no_symbols():
    build = built(SOURCE, {"ways": "i8(i8)"}, emit=["shared", "object"], **OPTIONS)
    assert ".symtab" not in run("readelf", "-S", build / "libgeo.so")
    assert ".debug" not in run("readelf", "-S", build / "geo.o")
