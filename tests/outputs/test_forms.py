"""Every form of a C library, linked into real programs."""

import shutil

import numpy as np
import pytest
from harness import pycc, run
from harness.projects import interpret
from outputs.libraries import FORMS, built, inputs, llvm, program

SOURCE = """
    import numpy as np

    RAMP = np.linspace(1.0, SCALE, 40 * 40).reshape(40, 40)

    def größe(x, n):
        return x if n == 0 else größe(x * 1.5, n - 1) + größe(x, n - 1)

    def shifted(a, b):
        for i in range(len(a)):
            a[i] = b[i] + 1.0

    def spread(x, n):
        y = np.exp(np.arange(x * 40) / 40)
        shifted(y[1:], y[:-1])
        return größe(y[n], 3)

    def product(x):
        return ((RAMP * x) @ RAMP)[3, 5]
"""
EXPORTS = {"spread": "f8(f8, i8)", "product": "f8(f8)"}
MAIN = r"""
    #include <stdio.h>
    #include "left.h"
    #include "right.h"

    int main(void) {
        double a, b;
        if (left_spread(1, 7, &a) || left_product(2, &b)) return 1;
        printf("%.17g %.17g %.17g %.17g\n", a, b, right_spread(1, 7), right_product(2));
        if (left_spread(1, 40, &a) != PYCC_INDEX_ERROR) return 2;
        printf("%s\n%s\n", left_last_error(), right_last_error());
    }
"""


@pytest.fixture(scope="module")
def libraries():
    def library(scale, **options):
        return built(SOURCE.replace("SCALE", scale), EXPORTS, emit=FORMS, **options)

    return {
        "left": library("2.0", name="left", cpu="portable"),
        "right": library("3.0", name="right", c_abi="plain", debug=True),
    }


def check(main, libraries):
    numbers, left_error, right_error = run(main).splitlines()
    sources = [interpret(build.parent) for build in libraries.values()]
    expected = [result for it in sources for result in (it.spread(1.0, 7), it.product(2.0))]
    np.testing.assert_allclose([float(it) for it in numbers.split()], expected, rtol=1e-13)
    with pytest.raises(IndexError) as raised:
        sources[0].spread(1.0, 40)
    assert (left_error, right_error) == (f"source.py:16: in spread: IndexError: {raised.value}", "")


@pytest.mark.parametrize("form", FORMS)
def test_two_libraries_with_matrix_products_link_into_one_program(libraries, form, tmp_path):
    check(program(MAIN, libraries, form, tmp_path), libraries)


def test_a_program_can_be_wholly_static(libraries, tmp_path):
    check(program(MAIN, libraries, "static", tmp_path, "-static"), libraries)


@pytest.mark.parametrize("form", ["llvm-ir", "asm"])
def test_portable_code_still_runs_on_an_older_cpu(libraries, form, tmp_path):
    """valgrind's CPU has no AVX-512."""
    source = '#include "left.h"\nint main(void) { double y; return left_spread(1, 7, &y); }'
    main = program(source, {"left": libraries["left"]}, form, tmp_path)
    run("valgrind", "-q", "--tool=none", main)


@pytest.mark.parametrize("form", ["static", "object", "llvm-ir", "asm"])
def test_a_users_shared_library_shows_only_the_listed_symbols(libraries, form, tmp_path):
    parts = inputs(libraries["left"], "left", form, tmp_path)
    run("cc", "-shared", "-Wl,-z,defs,-u,left_spread", *parts, "-lm", "-o", tmp_path / "own.so")
    shown = run("nm", "-Dj", "--defined-only", tmp_path / "own.so").split()
    assert set(shown) == {f"left_{name}" for name in [*EXPORTS, "last_error", "release"]}


@pytest.mark.parametrize("name", ["left", "right"])
@pytest.mark.parametrize("file", ["lib{}.a", "{}.o", "{}.bc"])
def test_no_other_symbol_is_global(libraries, name, file):
    listing = run(llvm("llvm-nm"), "-gjU", libraries[name] / file.format(name))
    found = {line for line in listing.split() if not line.endswith(":")}
    assert found == {f"{name}_{it}" for it in [*EXPORTS, "last_error", "release"]}


def test_clean_removes_each_form_but_not_one_made_from_it():
    build = built("def f(x): return x + 1", {"f": "f8(f8)"}, name="geo", emit=["asm", "static"])
    run("cc", "-c", "geo.s", cwd=build)
    assert pycc("clean", cwd=build.parent).returncode == 0
    assert list(contents(build)) == ["geo.o"]


def contents(build):
    return {path.name: path.read_bytes() for path in build.iterdir()}


def test_outputs_are_the_same_in_another_folder_and_are_replaced(libraries, tmp_path):
    first = libraries["right"]
    folder = tmp_path / "else where"
    shutil.copytree(first.parent, folder, ignore=shutil.ignore_patterns(".pycc"))
    for path in (folder / "build").iterdir():
        path.write_bytes(path.read_bytes() + b"stale")
    done = pycc("build", cwd=folder, env={"TMPDIR": str(tmp_path), "RAYON_NUM_THREADS": "1"})
    assert done.returncode == 0, done.stderr
    again = contents(folder / "build")
    assert [name for name, data in contents(first).items() if again[name] != data] == []


PACKAGE = ["geo.h", "geo.pc", "geoConfig.cmake", "geoConfigVersion.cmake"]


@pytest.mark.parametrize(
    ("form", "files"),
    [
        ("static", ["libgeo.a", *PACKAGE]),
        ("object", ["geo.o", "geo.h"]),
        ("bitcode", ["geo.bc", "geo.runtime.o", "geo.h"]),
        ("llvm-ir", ["geo.ll", "geo.runtime.o", "geo.h"]),
        ("asm", ["geo.s", "geo.runtime.o", "geo.h"]),
    ],
)
def test_each_form_brings_what_it_needs_and_spares_a_users_file(form, files):
    build = built("def f(x): return x + 1", {"f": "f8(f8)"}, "--emit", form, name="a.geo")
    assert sorted(contents(build)) == sorted(files)
    assert not any(path.stat().st_mode & 0o111 for path in build.iterdir())
    (build / files[0]).write_bytes(b"mine\0")
    done = pycc("build", "--emit", form, cwd=build.parent)
    assert "is in the way" in done.stderr and (build / files[0]).read_bytes() == b"mine\0"
