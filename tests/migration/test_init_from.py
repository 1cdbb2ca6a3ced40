"""`pycc init --from`. test_styles.py and test_setup_py.py compare what its manifests build."""

import sys
import tomllib

import pytest
from harness import pycc
from migration.scripts import loaded, write


def init(folder, files):
    write(folder, files)
    return pycc("init", "--from", "build.py", "--python", sys.executable, cwd=folder)


def modules(folder):
    return tomllib.loads((folder / "pycc.toml").read_text())["module"]


def test_a_script_that_only_lists_functions_is_no_longer_needed(tmp_path):
    script = """
        from pycc import CC
        from geo import kernels

        cc = CC("_fast", kernels)
        cc.export("less", "(u1, u1)", fast_math=True)(kernels.minus)
        cc.compile()
        from geo._fast import less
    """
    files = {"geo/__init__.py": "", "geo/kernels.py": "def minus(a, b): return a - b"}
    assert init(tmp_path, files | {"build.py": script}).returncode == 0
    assert not list(tmp_path.rglob("*.so"))
    less = {"function": "minus", "signature": "(u1, u1)", "fast-math": True}
    assert modules(tmp_path) == [
        {
            "name": "geo._fast",
            "source": "geo/kernels.py",
            "arithmetic": "numba",
            "exports": {"less": less},
        }
    ]
    done = pycc("verify", "--python", sys.executable, cwd=tmp_path)
    assert done.returncode == 1 and "less" in done.stderr, done.stderr


def test_a_script_is_run_for_what_has_no_name(tmp_path):
    script = """
        from pycc import CC

        def main():
            cc = CC("fast")
            for by in 2, 3:
                cc.export(f"times_{by}", "f8(f8)")(lambda x, by=by: by * x)
            cc.export("bad", "f8(f8)")(lambda x: open(x))
            cc.compile()
            open("ran_on", "a").write(".")

        if __name__ == "__main__":
            main()
    """
    done = init(tmp_path, {"build.py": script})
    assert done.returncode == 0 and "`bad` is left out" in done.stderr
    for command in ["build"], ["verify", "--count", "5"]:
        done = pycc(*command, "--python", sys.executable, cwd=tmp_path)
        assert done.returncode == 0, done.stderr
    module = loaded(tmp_path, "fast")
    assert (module.times_2(1.0), module.times_3(1.0)) == (2.0, 3.0)
    assert (tmp_path / "ran_on").read_text() == "."


def test_the_legacy_decorators_make_a_module(tmp_path):
    script = """
        from pycc import export, exportmany

        @exportmany(["multf f4(f4, f4)", "multi i4(i4, i4)"])
        @export("mult f8(f8, f8)")
        def mult(a, b):
            return a * b
    """
    assert init(tmp_path, {"build.py": script}).returncode == 0
    [module] = modules(tmp_path)
    assert (set(module["exports"]), module.get("globals")) == ({"mult", "multf", "multi"}, None)


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({}, "there is no file `build.py`"),
        ({"build.py": "1 / 0"}, "ZeroDivisionError"),
        ({"build.py": "def f(): pass"}, "exports nothing"),
        ({"build.py": "", "pycc.toml": ""}, "never overwrites"),
    ],
)
def test_a_fault_is_named(tmp_path, files, expected):
    done = init(tmp_path, files)
    assert done.returncode == 1 and expected in done.stderr, done.stderr
