"""Projects built by pip and `build`, in isolated environments that get pycc from a wheel."""

import os
import shutil
import subprocess
import sys
import tarfile
import textwrap
import zipfile
from pathlib import Path

import numpy as np
import pytest
from harness import REPOSITORY, pycc
from interpreters import interpreter_path

PYPROJECT = """
    [build-system]
    requires = ["pycc-aot"]
    build-backend = "setuptools.build_meta"
    [project]
    name = "geo"
    version = "1"
"""
KERNELS = "def twice(x): return 2 * x"


def manifest(name="geo._fast", source="geo/kernels.py", options=""):
    exports = "exports = { twice = 'i8(i8)' }"
    return f"[[module]]\nname = '{name}'\nsource = '{source}'\n{options}\n{exports}\n"


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(textwrap.dedent(text))
    return folder


@pytest.fixture(scope="module")
def run(offline):
    """Runs a Python whose installers see only local wheels, and gives all that it prints."""

    def run(*arguments, python=sys.executable, path=(), status=0, **more):
        done = subprocess.run(
            [python, *arguments],
            env=offline | {"PYTHONPATH": os.pathsep.join(map(str, path))},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            check=False,
            **more,
        )
        assert done.returncode == status, done.stdout
        return done.stdout

    return run


@pytest.fixture(scope="module")
def tools(run, tmp_path_factory):
    """The Python of an environment that has pycc, for builds that need no isolation."""
    python = environment(run, tmp_path_factory.mktemp("tools"))
    run("-m", "pip", "--python", python, "install", "pycc-aot")
    return python


def environment(run, folder):
    run("-m", "venv", "--without-pip", folder)
    return folder / "bin/python"


def backend(run, tools, folder, hook, **more):
    """Calls setuptools as an installer does, and gives what it prints."""
    code = f"from setuptools.build_meta import *; {hook}"
    return run("-c", code, python=tools, cwd=folder, **more)


def built_wheel(run, tools, folder, **more):
    """The wheel's name, and the folder that it is unpacked in."""
    backend(run, tools, folder, "build_wheel('dist')", **more)
    [path] = folder.glob("dist/*.whl")
    shutil.unpack_archive(path, folder / "dist/unpacked", "zip")
    return path.name, folder / "dist/unpacked"


def test_the_example_goes_through_an_sdist_to_a_wheel_that_needs_only_numpy(run, tmp_path):
    outputs = shutil.ignore_patterns("build", "*.so", "*.pyi", "*.egg-info", ".pycc")
    folder = shutil.copytree(REPOSITORY / "examples/despike", tmp_path / "source", ignore=outputs)
    run("-m", "build", cwd=folder)
    [path] = folder.glob("dist/despike-1.0.0-cp311-abi3-linux_*.whl")
    assert {"despike/_filters.pyi", "despike/py.typed"} < set(zipfile.ZipFile(path).namelist())
    site = tmp_path / "site"
    run("-m", "pip", "install", "--no-deps", "--target", site, path)
    code = """
        import numpy as np, despike.filters as source, despike
        signal = np.random.default_rng(0).standard_cauchy(200)
        assert despike.hampel is not source.hampel
        assert np.array_equal(despike.hampel(signal), source.hampel(signal))
    """
    for python in interpreter_path("3.11", "1.26"), interpreter_path("3.13", "2"):
        run("-c", textwrap.dedent(code), python=python, path=[site])
    assert run(site / "bin/despike", path=[site], input="1 2 3 90 5 6 7") == "1 2 3 5 5 6 7\n"


def test_pip_installs_a_flat_project_without_importing_it(run, tmp_path):
    files = {"geo/__init__.py": "import not_installed", "geo/kernels.py": KERNELS}
    write(tmp_path / "geo", files | {"pyproject.toml": PYPROJECT, "pycc.toml": manifest()})
    run("-m", "pip", "install", "--target", tmp_path / "site", tmp_path / "geo")
    (tmp_path / "site/geo/__init__.py").write_text("")
    assert run("-c", "from geo._fast import *; print(twice(4))", path=[tmp_path / "site"]) == "8\n"
    assert not list(tmp_path.glob("geo/geo/_fast*"))


def test_an_editable_install_follows_pycc_build(run, tmp_path):
    files = {"src/geo/__init__.py": "from ._fast import twice", "src/geo/kernels.py": KERNELS}
    files |= {"pyproject.toml": PYPROJECT, "pycc.toml": manifest(source="src/geo/kernels.py")}
    folder, python = write(tmp_path / "geo", files), environment(run, tmp_path / "venv")
    run("-m", "pip", "--python", python, "install", "-e", folder)
    assert run("-c", "import geo; print(geo.twice(4))", python=python) == "8\n"
    write(folder, {"src/geo/kernels.py": KERNELS + " + 1"})
    assert pycc("build", cwd=folder).returncode == 0
    assert run("-c", "import geo; print(geo.twice(4))", python=python) == "9\n"


@pytest.mark.parametrize("settings", [{}, {"editable_mode": "strict"}])
def test_editable_installs_of_other_layouts(run, tools, tmp_path, settings):
    files = {
        "pyproject.toml": PYPROJECT + "[tool.setuptools]\npackage-dir = { geo = 'lib' }",
        "pycc.toml": manifest(source="lib/kernels.py") + manifest("alone", "lib/kernels.py"),
        "lib/__init__.py": "",
        "lib/kernels.py": KERNELS,
    }
    folder = write(tmp_path / "project", files)
    backend(run, tools, folder, f"build_editable('dist', {settings})")
    shutil.unpack_archive(*folder.glob("dist/*.whl"), tmp_path / "site", "zip")
    code = "import site; site.addsitedir('site'); import alone, geo._fast as f; print(f.twice(4))"
    assert run("-c", code, cwd=tmp_path) == "8\n"


def test_the_sdist_has_all_that_the_build_reads(run, tools, tmp_path):
    source = """
        import numpy as np
        from shared.scale import BY
        TABLE = np.load("data/table.npy")
        def twice(x): return BY * TABLE[x]
    """
    files = {
        "pyproject.toml": PYPROJECT + "[tool.setuptools]\npackages = []",
        "pycc.toml": manifest("fast", "native/kernels.py", "globals = 'import'")
        + manifest("for_c", "native/for_c.py", "emit = ['shared']"),
        "native/kernels.py": source,
        "native/for_c.py": KERNELS,
        "shared/scale.py": "BY = 2",
        "data/unread.txt": "",
    }
    np.save(write(tmp_path, files) / "data/table.npy", np.arange(9))
    (numpy := tmp_path / "numpy").mkdir()
    for part in Path(np.__file__).parents[1].glob("numpy*"):
        (numpy / part.name).symlink_to(part)
    backend(run, tools, tmp_path, "build_sdist('dist')", path=[numpy])
    with tarfile.open(tmp_path / "dist/geo-1.tar.gz") as archive:
        archive.extractall(tmp_path / "dist", filter="data")
    assert not (tmp_path / "dist/geo-1/data/unread.txt").exists()
    _, site = built_wheel(run, tools, tmp_path / "dist/geo-1", path=[numpy])
    assert {it.name for it in site.iterdir()} == {"fast.abi3.so", "fast.pyi", "geo-1.dist-info"}
    assert run("-c", "import fast; print(fast.twice(4))", cwd=site) == "8\n"


SETUP = """
    from pycc.setuptools import PyccExtension
    from setuptools import Extension, setup
    from setuptools.command.build_ext import build_ext

    class Own(build_ext):
        def build_extension(self, extension):
            extension.define_macros.append(("DOC", '"%s"' % extension.sources[0]))
            super().build_extension(extension)

    setup(
        name="geo",
        packages=["geo"],
        ext_modules=[PyccExtension("geo._fast", "other/fast.toml"), Extension("geo._c", ["c.c"])],
        cmdclass={"build_ext": Own},
    )
"""
C_MODULE = """
    #include <Python.h>
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "_c", DOC};
    PyMODINIT_FUNC PyInit__c(void) { return PyModuleDef_Init(&definition); }
"""


def test_a_listed_extension_beside_one_in_c(run, tools, tmp_path):
    both = manifest(source="../geo/kernels.py") + manifest("geo._unlisted", "../geo/kernels.py")
    files = {"setup.py": SETUP, "c.c": C_MODULE, "other/fast.toml": both}
    write(tmp_path, files | {"geo/__init__.py": "", "geo/kernels.py": KERNELS})
    name, site = built_wheel(run, tools, tmp_path)
    assert "abi3" not in name
    assert not list(site.glob("geo/_unlisted*"))
    run("setup.py", "build_ext", "--inplace", python=tools, cwd=tmp_path)
    for folder in site, tmp_path:
        code = "from geo import _c, _fast; print(_c.__doc__, _fast.twice(4))"
        assert run("-c", code, cwd=folder) == "c.c 8\n"
    write(tmp_path, {"geo/_fast.pyi": "mine"})
    said = run("setup.py", "build_ext", "--inplace", python=tools, cwd=tmp_path, status=1)
    assert "geo/_fast.pyi is in the way" in said
    assert (tmp_path / "geo/_fast.pyi").read_text() == "mine"


def test_packages_are_still_discovered_for_a_bare_setup_py(run, tools, tmp_path):
    files = {"setup.py": "import setuptools; setuptools.setup()", "pycc.toml": manifest()}
    write(tmp_path, files | {"geo/__init__.py": "", "geo/kernels.py": KERNELS})
    name, site = built_wheel(run, tools, tmp_path)
    assert name.startswith("geo-0.0.0-cp311-abi3-")
    assert (site / "geo/kernels.py").exists()


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"geo/kernels.py": "def twice(x): return y"}, "--> geo/kernels.py:1:22"),
        ({"pycc.toml": "[[module]\n"}, "--> pycc.toml:1"),
        ({"setup.cfg": "[bdist_wheel]\npy_limited_api = cp39"}, "need cp311 or later"),
    ],
)
def test_a_fault_stops_the_build_with_its_cause(run, tools, tmp_path, files, expected):
    good = {"pyproject.toml": PYPROJECT, "pycc.toml": manifest(), "geo/kernels.py": KERNELS}
    said = backend(run, tools, write(tmp_path, good | files), "build_wheel('dist')", status=1)
    assert expected in said
    assert "Traceback" not in said


def test_a_project_without_a_manifest_is_untouched(run, tools, tmp_path):
    files = {"pyproject.toml": PYPROJECT, "geo/__init__.py": ""}
    folder = write(write(tmp_path, {"pycc.toml": manifest()}) / "inner", files)
    assert built_wheel(run, tools, folder)[0] == "geo-1-py3-none-any.whl"


def test_python_runs_the_installed_program(run, tools):
    assert run("-m", "pycc", "--version", python=tools) == pycc("--version").stdout
