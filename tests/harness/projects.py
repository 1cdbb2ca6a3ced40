"""Writing a project to a temporary folder, running pycc on it, and importing what it built."""

import importlib.util
import itertools
import json
import os
import runpy
import shutil
import subprocess
import sys
import tempfile
import textwrap
from functools import cached_property
from pathlib import Path
from types import SimpleNamespace

import pytest
from conformance.comparison import in_child

from .agreement import difference, show

REPOSITORY = Path(__file__).parents[2]
CHOSEN = os.environ.get("PYCC", str(REPOSITORY / "target/debug/pycc"))
PYCC = Path(shutil.which(CHOSEN) or CHOSEN).absolute()
SOURCE = "source.py"
SCRATCH = tempfile.TemporaryDirectory(prefix="pycc-tests-")


def pycc(*arguments, cwd=None, env=None):
    """Run the command; `env` adds to the environment."""
    command = [PYCC, *map(str, arguments)]
    env = os.environ | (env or {})
    return subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True, check=False)


def toml(value):
    if isinstance(value, dict):
        return "{ " + ", ".join(assignments(value)) + " }"
    return json.dumps(value, ensure_ascii=False)


def assignments(table):
    return [f"{toml(key)} = {toml(value)}" for key, value in table.items()]


def project(source, exports, *, files=None, **options):
    """Write a project with one module, and return its folder.

    `source` is text or a Path, and becomes source.py. `files` maps further file names to text or
    a Path. `options` are keys of the module: `name="geo"`, `fast_math=True`, `emit=["shared"]`.
    """
    folder = Path(tempfile.mkdtemp(prefix="native_", dir=SCRATCH.name))
    for name, text in {SOURCE: source, **(files or {})}.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        text = text.read_text() if isinstance(text, Path) else textwrap.dedent(text)
        (folder / name).write_text(text)
    module = {"name": folder.name, "source": SOURCE, "cpu": "native"}
    module |= {key.replace("_", "-"): value for key, value in options.items()}
    lines = ["[[module]]", *assignments(module), "[module.exports]", *assignments(exports), ""]
    (folder / "pycc.toml").write_text("\n".join(lines))
    return folder


def interpret(folder):
    """The globals of a project's source. Its sibling modules are forgotten afterwards."""
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(folder)
        known = set(sys.modules)
        names = runpy.run_path(str(folder / SOURCE))
    for name in set(sys.modules) - known:
        top = folder / name.partition(".")[0]
        if top.is_dir() or top.with_suffix(".py").exists():
            del sys.modules[name]
    return SimpleNamespace(**names)


class Module:
    """A built project: `native` is the extension, and `python` the interpreted source."""

    def __init__(self, folder, stderr=""):
        self.folder, self.stderr = folder, stderr
        [self.path] = folder.rglob("*.abi3.so")
        name = ".".join(self.path.relative_to(folder).parts).removesuffix(".abi3.so")
        spec = importlib.util.spec_from_file_location(name, self.path)
        self.native = sys.modules[name] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(self.native)

    @cached_property
    def python(self):
        return interpret(self.folder)

    @cached_property
    def bytecode(self):
        """The bytecode module, if the project has `emit=["extension", "bytecode"]`."""
        for path in self.folder.glob("build/*.pyc"):
            spec = importlib.util.spec_from_file_location("bytecode", path)
            module = importlib.util.module_from_spec(spec)
            spec.loader.exec_module(module)
            return module
        return None

    def check(self, symbol, *arguments, **comparison):
        """Fail unless one call agrees with CPython. For the keywords, see `check_all`."""
        __tracebackhide__ = True
        self.check_all(symbol, [arguments], **comparison)

    def check_all(self, symbol, inputs, *, reference=None, **comparison):
        """Fail unless a call with each tuple of arguments agrees with CPython, in bytecode too.

        The calls are made in a child process, so a crash fails only this test. `reference` stands
        in for the source's function of that name. Other keywords go to `difference`.
        """
        __tracebackhide__ = True
        inputs = list(inputs)
        assert inputs, "there is nothing to compare"
        source = reference or getattr(self.python, symbol)
        built = {"": self.native} | ({" in bytecode": self.bytecode} if self.bytecode else {})
        live_allocations = self.native._pycc_live_allocations

        def first_difference():
            for (where, module), arguments in itertools.product(built.items(), inputs):
                functions = source, getattr(module, symbol)
                if found := difference(*functions, arguments, live_allocations, **comparison):
                    return f"{found}\n  for the arguments {show(arguments)}{where}"
            return ""

        if found := in_child(first_difference):
            pytest.fail(f"{symbol}: {found}")


def build(source, exports, **options):
    """Build and import an extension. The arguments are those of `project`."""
    __tracebackhide__ = True
    folder = project(source, exports, **options)
    done = pycc("build", cwd=folder)
    if done.returncode:
        pytest.fail(f"pycc build ended with status {done.returncode}:\n{done.stderr}")
    return Module(folder, done.stderr)


def refusal(source, exports, **options):
    """Fail unless `pycc check` refuses the program, and return what it says."""
    __tracebackhide__ = True
    done = pycc("check", cwd=project(source, exports, **options))
    if done.returncode != 1:
        pytest.fail(f"expected a refusal, got status {done.returncode}:\n{done.stderr}")
    return done.stderr
