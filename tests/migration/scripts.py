"""Running build scripts, as they are and with pycc's import in place of Numba's."""

import importlib.util
import os
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

from harness import PYCC, REPOSITORY

HERE = Path(__file__).parent
ENVIRONMENT = os.environ | {
    "PYTHONPATH": str(REPOSITORY / "python"),
    "PATH": f"{PYCC.parent}{os.pathsep}{os.environ['PATH']}",
    # These make numba.pycc quicker, and change none of its results.
    "CFLAGS": "-O0 -g0",
    "NUMBA_OPT": "0",
}


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(textwrap.dedent(text))
    return folder


def copied(name, folder):
    return shutil.copytree(HERE / name, folder, ignore=shutil.ignore_patterns("__pycache__"))


def ported(name, folder):
    """A copy of one of the projects here, with the one import changed."""
    for path in copied(name, folder).rglob("*.py"):
        path.write_text(path.read_text().replace("from numba.pycc import", "from pycc import"))
    return folder


def python(*arguments, cwd, status=0, env=None, executable=sys.executable):
    """Gives all that it prints."""
    done = subprocess.run(
        [executable, *arguments],
        cwd=cwd,
        env=ENVIRONMENT | (env or {}),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        check=False,
    )
    assert done.returncode == status, done.stdout
    return done.stdout


def loaded(folder, name):
    """The one extension of this name in a folder."""
    [path] = folder.glob(f"{name}.*so")
    spec = importlib.util.spec_from_file_location(name, path)
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
