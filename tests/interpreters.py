"""The versions of CPython and NumPy that one extension must serve. Run it to install them."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

# NumPy 1.26 has no build for CPython 3.13.
VERSIONS = [("3.11", "1.26"), ("3.11", "2"), ("3.12", "1.26"), ("3.12", "2.0"), ("3.13", "2")]
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "pycc-tests"
WHEELS = CACHE / "wheels"
UV = [sys.executable, "-m", "uv", "--quiet", "--no-config"]


def interpreter_path(python: str, numpy: str) -> Path:
    return CACHE / f"python{python}-numpy{numpy}" / "bin" / "python"


def base_interpreter(python: str) -> str:
    """One from conda-forge if PATH has none. Given just a version, uv finds or downloads one."""
    find = [*UV, "python", "find", "--system", python]
    conda = next(filter(shutil.which, ["micromamba", "mamba", "conda"]), None)
    if not conda or subprocess.run(find, capture_output=True, check=False).returncode == 0:
        return python
    prefix = CACHE / f"python{python}"
    if not (prefix / "bin" / "python").exists():
        create = [conda, "create", "--quiet", "--yes", "--override-channels", "-c", "conda-forge"]
        subprocess.run([*create, "--prefix", prefix, f"python={python}"], check=True)
    return str(prefix / "bin" / "python")


def install(python: str, numpy: str) -> None:
    path = interpreter_path(python, numpy)
    if not path.exists():
        base = base_interpreter(python)
        subprocess.run([*UV, "venv", "--clear", "--python", base, path.parents[1]], check=True)
    subprocess.run([*UV, "pip", "install", "--python", path, f"numpy=={numpy}.*"], check=True)


if __name__ == "__main__":
    for versions in VERSIONS:
        install(*versions)
    # For the isolated builds of the packaging tests, which use no index.
    download = [sys.executable, "-m", "pip", "download", "--quiet", "--dest", str(WHEELS)]
    subprocess.run([*download, "setuptools"], check=True)
