"""The versions of CPython and NumPy that one extension must serve. Run it to install them."""

import os
import subprocess
import sys
from pathlib import Path

# NumPy 1.26 has no build for CPython 3.13.
VERSIONS = [("3.11", "1.26"), ("3.11", "2"), ("3.12", "1.26"), ("3.12", "2.0"), ("3.13", "2")]
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "pycc-tests"


def interpreter_path(python: str, numpy: str) -> Path:
    return CACHE / f"python{python}-numpy{numpy}" / "bin" / "python"


def install(python: str, numpy: str) -> None:
    """uv takes a CPython from PATH, or else downloads one."""
    path = interpreter_path(python, numpy)
    uv = [sys.executable, "-m", "uv", "--quiet", "--no-config"]
    if not path.exists():
        subprocess.run([*uv, "venv", "--clear", "--python", python, path.parents[1]], check=True)
    subprocess.run([*uv, "pip", "install", "--python", path, f"numpy=={numpy}.*"], check=True)


if __name__ == "__main__":
    for versions in VERSIONS:
        install(*versions)
