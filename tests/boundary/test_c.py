"""Shared libraries and their headers, used from real C and C++ programs."""

import ctypes
import platform
import re
from pathlib import Path

import pytest
from harness import REPOSITORY, project, pycc, refusal, run

HERE = Path(__file__).parent / "c"
GEO = {
    "root": "f8(f8)",
    "check": "void(i4)",
    "weighted": "(f8[:], i8)",
    "tail": "(f8[:])",
    "scale": ["void(f4[:], f4)", "void(f8[::1], f8)"],
    "corner": "(i2[:, ::1])",
    "keywords": "f8(i8, u1, i2, f8, b1, Tuple((i8, f4)), none)",
    "turn": "c8(c8)",
    "crowded": "(f8, f8, f8, f8, f8, f8, f8, c16, f8, c16)",
    "endless": "f8(i8)",
    "greet": "(i8)",
    "stages": "(f8[:], i8)",
}
OTHER = {
    "root": "f8(f8)",
    "quotient": "i1(i8, i8)",
    "negative": "(f4)",
    "check": "void(i4)",
    "turn": ["c8(c8)", "c16(c16)"],
    "tail": "(f8[:])",
}
COMPILERS = {"c": ["cc", "-std=c99"], "c++": ["c++", "-std=c++11", "-xc++"]}


def library(exports, out, **options):
    folder = project(HERE / "geo.py", exports, emit=["shared"], **options)
    done = pycc("build", "--out-dir", out, cwd=folder)
    assert done.returncode == 0, done.stderr


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    out = tmp_path_factory.mktemp("libraries")
    library(GEO, out, name="geo", cpu="portable")
    library(OTHER, out, name="other", cpu="portable", c_abi="plain")
    return out


def program(out, language):
    strict = ["-O2", "-Wall", "-Wextra", "-Werror", "-pedantic", "-Wcast-qual", "-pthread"]
    libraries = [f"-I{out}", f"-L{out}", f"-Wl,-rpath,{out}", "-lgeo", "-lother"]
    run(*COMPILERS[language], HERE / "use.c", *strict, *libraries, "-o", out / language)
    return out / language


@pytest.mark.parametrize("language", COMPILERS)
def test_a_program_uses_two_libraries(out, language):
    assert run(program(out, language)) == "hello 3 1.5\n"


def test_valgrind_finds_no_error_and_no_block_left(out):
    checks = ["--leak-check=full", "--show-leak-kinds=all", "--errors-for-leak-kinds=all"]
    assert run("valgrind", "-q", *checks, program(out, "c")) == "hello 3 1.5\n"


def test_only_the_listed_symbols_are_visible_and_python_is_not_needed(out):
    listed = {*OTHER, "turn_c64", "turn_c128", "last_error", "release"} - {"turn"}
    defined = run("nm", "-Dj", "--defined-only", out / "libother.so").split()
    assert set(defined) == {f"other_{name}" for name in listed}
    assert "Py" not in run("nm", "-D", out / "libgeo.so")


def test_the_header_carries_names_and_docstrings(out):
    header = (out / "geo.h").read_text()
    assert "/** The square root / * of x * /, or an error \\ */\npycc_status geo_root(" in header
    assert "geo_weighted(const pycc_f64_1d *x, int64_t count, pycc_f64_1d *result);" in header
    assert " * `x` must be C-contiguous.\n * The elements of `x` may be changed.\n" in header
    assert "pycc_status other_tail(" in (out / "other.h").read_text()


def test_ctypes_calls_a_plain_function_with_no_prefix(tmp_path):
    library({"root": {"signature": "f8(f8)", "c-abi": "plain"}}, tmp_path, name="a", c_prefix="")
    prototype = ctypes.CFUNCTYPE(ctypes.c_double, ctypes.c_double)
    assert prototype(("root", ctypes.CDLL(tmp_path / "liba.so")))(6.25) == 2.5


def test_a_library_for_another_cpu_returns_an_error(tmp_path):
    x86 = platform.machine() == "x86_64"
    cpu, baseline, feature = ("haswell", "x86-64", "avx2") if x86 else ("a64fx", "generic", "sve")
    library({"check": "void(i4)"}, tmp_path, name="geo", cpu=cpu)
    (tmp_path / "main.c").write_text("""
        #include <stdio.h>
        #include "geo.h"
        int main(void) { return geo_check(1) != PYCC_IMPORT_ERROR || puts(geo_last_error()) < 0; }
    """)
    run("cc", "main.c", "-L.", "-lgeo", "-Wl,-rpath,$ORIGIN", cwd=tmp_path)
    assert feature in run(tmp_path / "a.out", env={"PYCC_CPU_LEVEL": baseline})


@pytest.mark.parametrize(
    ("symbol", "prefix", "said"),
    [
        ("release", "geo_", "two functions have the C symbol `geo_release`"),
        ("sqrt", "", "`sqrt` would replace the C library's"),
        ("double", "", "`double` is reserved in C or C++"),
        ("f64_1d_of", "pycc_", "`pycc_f64_1d_of` is one of pycc's own"),
        ("größe", "geo_", "`geo_größe` is not ASCII"),
    ],
)
def test_a_symbol_that_c_cannot_have_is_refused(symbol, prefix, said):
    exports = {symbol: {"function": "root", "signature": "f8(f8)"}}
    assert said in refusal(HERE / "geo.py", exports, emit=["shared"], c_prefix=prefix)


def test_no_export_can_take_a_symbol_of_the_runtime():
    source = "".join(path.read_text() for path in REPOSITORY.glob("runtime/*/src/*.rs"))
    symbols = set(re.findall(r"\b(pycc_(?!python)\w+)(?:\(|: [fci]\d)", source))
    assert {"pycc_allocate", "pycc_c_call", "pycc_matmul_f8"} <= symbols
    exports = {symbol: {"function": "root", "signature": "f8(f8)"} for symbol in symbols}
    said = refusal(HERE / "geo.py", exports, emit=["shared"], c_prefix="")
    assert set(re.findall(r"`(\w+)` is one of pycc's own", said)) == symbols


def test_a_suffix_that_clashes_is_refused():
    exports = {"root": ["(f4)", "(f8)"], "root_f32": {"function": "root", "signature": "(f8)"}}
    assert "`geo_root_f32`" in refusal(HERE / "geo.py", exports, emit=["shared"], name="geo")


@pytest.mark.parametrize(("name", "signature"), [("tail", "(f8[:])"), ("span", "(i8)")])
def test_a_plain_prototype_is_only_for_numbers(name, signature):
    source = "def tail(x): return x[1:]\ndef span(n): return 0, n"
    exports = {name: {"signature": signature, "c-abi": "plain"}}
    assert "cannot have a plain C prototype" in refusal(source, exports, emit=["shared"])


@pytest.mark.parametrize(
    ("compiler", "said"),
    [("/no/such/cc", "cannot run the C compiler `/no/such/cc`"), ("false", "`false` failed")],
)
def test_a_missing_or_broken_c_compiler_is_named(compiler, said):
    folder = project(HERE / "geo.py", {"root": "f8(f8)"})
    done = pycc("build", cwd=folder, env={"CC": compiler})
    assert done.returncode == 1
    assert said in done.stderr and "apt install gcc" in done.stderr
