"""`CC` itself, and what it takes from live objects beyond what numba.pycc can."""

import abc
import ast
import dataclasses
import enum
import functools
import inspect
import linecache
import os
import pickle
import runpy
import sysconfig
from pathlib import Path

import numba as nb
import numpy as np
import pytest
from harness import PYCC
from migration.scripts import loaded, python, write


@pytest.fixture(scope="module")
def api():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PATH", str(PYCC.parent), prepend=os.pathsep)
        yield __import__("pycc")


@pytest.fixture
def cc(api, tmp_path):
    made = api.CC("fast")
    made.output_dir, made.target_cpu = tmp_path, "host"
    return made


def built(cc):
    cc.compile()
    return loaded(cc.output_dir, cc.name)


def failure(api, cc):
    with pytest.raises(api.CompileError) as caught:
        cc.compile()
    assert not list(cc.output_dir.glob("*.so"))
    return str(caught.value)


def twice(x):
    """Doubles."""
    return 2 * x


def test_the_defaults_are_those_of_numba_pycc(api):
    with pytest.warns(nb.NumbaPendingDeprecationWarning):
        theirs = __import__("numba.pycc").pycc
    names = "name", "output_dir", "output_file", "target_cpu", "verbose", "use_nrt"
    for source in None, "json.decoder", ast:
        ours, numbas = api.CC("fast", source), theirs.CC("fast", source)
        assert [getattr(ours, it) for it in names] == [getattr(numbas, it) for it in names]


def test_marking_exports_needs_no_compiler_and_imports_little(tmp_path):
    code = """if True:
        import sys, pycc
        cc = pycc.CC("fast")
        print(cc.export("f", "f8(f8)")(abs) is abs, {"numba", "numpy", "setuptools"} & {*sys.modules})
        cc.compile()
    """
    said = python("-c", code, cwd=tmp_path, env={"PATH": ""}, status=1)
    assert "True set()" in said and "pycc.CompileError" in said


def test_misuse_raises_at_once(api, cc):
    cc.export("twice", "f8(f8)")(twice)
    for error, misuse in [
        (ValueError, lambda: api.CC("geo.fast")),
        (ValueError, lambda: api.CC("my-module")),
        (KeyError, lambda: cc.export("twice", "i8(i8)")),
        (TypeError, lambda: cc.export("other", (float, int))),
        (TypeError, lambda: cc.export("other", nb.float64)),
        (TypeError, lambda: cc.export("other", "f8(f8)")(3)),
        (AttributeError, lambda: setattr(cc, "name", "other")),
    ]:
        with pytest.raises(error):
            misuse()


def test_a_module_goes_where_it_is_told(cc, tmp_path, capsys):
    cc._output_dir, cc.output_file = tmp_path / "new/folder", "fast.so"
    cc.verbose, cc.use_nrt, cc.target_cpu = True, False, ""
    cc.export("double", "Array(f8, 1, 'C', False, aligned=True)(f8[::1])")(twice)
    double = built(cc).double
    assert (list(double(np.ones(1))), double.__doc__) == ([2], "Doubles.")
    assert str(tmp_path / "new/folder/fast.so") in capsys.readouterr().out
    assert [it.name for it in cc.output_dir.iterdir()] == ["fast.so"]


def test_a_file_of_someone_else_is_kept(api, cc):
    path = cc.output_dir / f"fast{sysconfig.get_config_var('EXT_SUFFIX')}"
    path.write_text("mine")
    with pytest.raises(api.CompileError, match="in the way"):
        cc.compile()
    assert path.read_text() == "mine"


def test_options_are_those_of_a_manifest(cc):
    cc.export("wraps", "i8(i8)")(twice)
    cc.export("raises", "i8(i8)", arithmetic="python")(twice)
    module = built(cc)
    assert module.wraps(2**62) == nb.njit(twice)(2**62)
    with pytest.raises(OverflowError):
        module.raises(2**62)


def test_all_errors_are_shown_at_their_places(api, cc):
    line = inspect.currentframe().f_lineno
    cc.export("misspelt", "f8(flaot64)")(twice)
    cc.export("unknown", "f8(f8)")(lambda x: pickle.loads(x))
    cc.export("option", "f8(f8)", fast_maths=True)(twice)
    cc.target_cpu = "haswel"
    said = failure(api, cc)
    assert all(f"{Path(__file__).name}:{line + it}:" in said for it in (1, 2))
    assert all(f"`{it}`" in said for it in ("float64", "_pickle.loads", "fast-math", "haswell"))


def test_a_type_that_pycc_lacks_is_named(api, cc):
    cc.export("twice", (nb.types.NPDatetime("s")[:],))(twice)
    assert "datetime64[s]" in failure(api, cc)


def test_an_overloaded_function_is_not_taken_for_its_body(api, cc):
    def stub(x):
        return 0.0

    nb.extending.overload(stub)(lambda x: lambda x: x)
    cc.export("f", "f8(f8)")(lambda x: stub(x))
    assert "overload" in failure(api, cc)


def test_source_that_has_changed_or_gone_is_refused(api, cc, tmp_path):
    path = write(tmp_path, {"edited.py": "def f(x):\n    return x + 1\n"}) / "edited.py"
    edited = runpy.run_path(str(path))["f"]
    path.write_text("def f(x):\n    return x - 1\n")
    cc.export("caller", "f8(f8)")(lambda x: edited(x))
    assert "edited.py has changed" in failure(api, cc)
    cc.export("gone", "f8(f8)")(eval("".join(reversed("x :x adbmal"))))
    assert "cannot export `gone`" in failure(api, cc)


def test_each_python_finds_the_source_of_its_functions(interpreter, tmp_path):
    script = """
        from array import array
        from pycc import CC

        cc = CC("fast")
        cc.target_cpu = "host"

        @cc.export("nothing", "(i8,)")
        def nothing(n):
            "Only a docstring."

        def closure(k):
            return lambda n, f=lambda y: y + 1: sum([k * f(i) for i in range(n)])

        cc.export("closure", "(i8,)")(closure(2))
        cc.export("spelt", "(Tuple([Array(f8, 1, 'C', True, aligned=True)] * 2),)")(lambda t: t[1][0])
        cc.compile()
        import fast
        assert (fast.nothing(1), fast.closure(4)) == (nothing(1), closure(2)(4))
        assert fast.spelt((array("d", [1]), array("d", [2]))) == 2
    """
    python("build.py", cwd=write(tmp_path, {"build.py": script}), executable=interpreter)


class Shape(abc.ABC):
    SCALE = float(len(os.sep))

    def __init__(self, size):
        self.__size = size

    @property
    def size(self):
        return self.__size

    @abc.abstractmethod
    def area(self): ...


class Square(Shape):
    def __init__(self, size):
        super().__init__(size + 1)

    def area(self):
        return self.squared(self.size) * self.SCALE

    @staticmethod
    def squared(x):
        return x * x


@dataclasses.dataclass
class Pair:
    a: float
    b: float = 2.0


class Colour(enum.Enum):
    RED = "r"
    GREEN = "g"

    def is_warm(self):
        return self is Colour.RED


def test_classes_recursion_and_cells_run_as_in_python(cc):
    def is_even(n):
        return n == 0 or is_odd(n - 1)

    def is_odd(n):
        return n != 0 and is_even(n - 1)

    @nb.njit
    def factorial(n):
        return 1 if n < 2 else n * factorial(n - 1)

    notebook, favourite, halved = {"np": np}, Colour.GREEN, functools.partial(divmod, 100)
    cells = "def root(x):\n    return np.sqrt(x)\n", "def cell(x):\n    return root(x) + 1\n"
    for number, text in enumerate(cells):
        linecache.cache[name] = len(text), None, text.splitlines(True), (name := f"<cell {number}>")
        exec(compile(text, name, "exec"), notebook)
    [maker] = [lambda n: lambda x: n - x]
    functions = {
        "is_even": is_even,
        "factorial": factorial,
        "cell": notebook["cell"],
        "classes": lambda n: Square(n).area() + Pair(n).b,
        "outer": lambda n, f=lambda y: y + 1: (lambda z: z * z)(f(n)),
        "maker": lambda n: maker(n)(3),
        "members": lambda n: favourite.is_warm() + 2 * Colour("r").is_warm() + halved(n)[1],
    }
    for name, function in functions.items():
        cc.export(name, "(i8,)")(function)
    module = built(cc)
    for name, function in functions.items():
        assert getattr(module, name)(7) == getattr(function, "py_func", function)(7)
