"""Building a project's pycc modules with setuptools, which finds `attach` by an entry point."""

from __future__ import annotations

import json
import os
import subprocess
import sys
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from setuptools import Distribution, Extension
from setuptools.errors import CompileError, FileError, SetupError

from . import _errors, _outputs
from ._program import program

if TYPE_CHECKING:
    from setuptools.command.build_ext import build_ext as Base
else:
    Base = object

__all__ = ["PyccExtension"]

OLDEST_PYTHON = "cp311"
SUFFIXES = ".abi3.so", ".pyi"


class PyccExtension(Extension):
    """A module of a manifest, for the `ext_modules` of a setup.py.

    `name` is its import name. `manifest` is by default the project's pycc.toml or pyproject.toml.
    """

    def __init__(self, name: str, manifest: str | os.PathLike[str] | None = None) -> None:
        super().__init__(name, sources=[], py_limited_api=True)
        if not (path := manifest or own_manifest()):
            raise SetupError(f"there is no pycc.toml or [tool.pycc] to describe `{name}`")
        self.manifest = Path(path).absolute()


def own_manifest() -> Path | None:
    """That of the project being built. One in a folder above belongs to another project."""
    own, shared = Path("pycc.toml").absolute(), Path("pyproject.toml").absolute()
    if own.exists():
        return own
    try:
        return (
            shared if "pycc" in tomllib.loads(shared.read_text("utf-8")).get("tool", {}) else None
        )
    except (OSError, ValueError):  # If that matters, setuptools will say so.
        return None


def attach(distribution: Distribution) -> None:
    """This runs before setup.cfg and pyproject.toml are read, so the work waits for the commands."""
    if not listed(distribution) and not own_manifest():
        return
    run_commands = distribution.run_commands

    def prepare_and_run() -> None:
        prepare(distribution)
        run_commands()

    distribution.run_commands = prepare_and_run  # type: ignore[method-assign]


def listed(distribution: Distribution) -> list[PyccExtension]:
    return [it for it in distribution.ext_modules or [] if isinstance(it, PyccExtension)]


def prepare(distribution: Distribution) -> None:
    # Packages are discovered now, since setuptools may not look for them once there are extensions.
    distribution.set_defaults()  # type: ignore[attr-defined]
    if not listed(distribution) and (manifest := own_manifest()):
        found = [PyccExtension(name, manifest) for name in survey(manifest).extensions]
        distribution.ext_modules = [*(distribution.ext_modules or []), *found]
    base = distribution.get_command_class("build_ext")
    distribution.cmdclass["build_ext"] = type("build_ext", (BuildExtensions, base), {})
    if not (ours := listed(distribution)):
        return
    wheel = distribution.get_option_dict("bdist_wheel")
    # Other extensions may need one version of CPython, or the stable ABI of a later one.
    if len(ours) == len(distribution.ext_modules or []):
        wheel.setdefault("py_limited_api", ("pycc", OLDEST_PYTHON))
    _, tag = wheel.get("py_limited_api", (None, None))
    if tag and (len(tag), tag) < (len(OLDEST_PYTHON), OLDEST_PYTHON):
        raise SetupError(
            f"py_limited_api is {tag}, but pycc's modules need {OLDEST_PYTHON} or later"
        )


def run(manifest: Path, *arguments: str, warn: bool) -> list[dict[str, Any]]:
    """Run pycc, and give its messages."""
    flags = ["--manifest", str(manifest), "--python", sys.executable, "--message-format", "json"]
    command = [program(), *flags, *arguments]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
    if warn or done.returncode:
        for line in done.stderr.splitlines():
            print(json.loads(line)["rendered"] if line.startswith("{") else line, file=sys.stderr)
    if done.returncode:
        raise CompileError(f"pycc could not build the modules of {manifest}")
    return [json.loads(line) for line in done.stdout.split("\n") if line]


@dataclass
class Survey:
    extensions: list[str]
    inputs: list[Path]


@cache
def survey(manifest: Path) -> Survey:
    *modules, finished = run(manifest, "check", warn=False)
    names = [module["name"] for module in modules if "extension" in module["emit"]]
    return Survey(names, [Path(path) for path in finished["inputs"]])


class BuildExtensions(Base):
    """Extends whichever `build_ext` the project has, which goes on building the other extensions."""

    @contextmanager
    def others_only(self) -> Iterator[None]:
        everything = self.extensions
        self.extensions = [it for it in everything if not isinstance(it, PyccExtension)]
        try:
            yield
        finally:
            self.extensions = everything

    def run(self) -> None:
        with self.others_only():
            super().run()
        ours = listed(self.distribution)
        for manifest in dict.fromkeys(it.manifest for it in ours):
            names = [it.name for it in ours if it.manifest == manifest]
            flags = ["--emit", "extension", "--out-dir", self.build_lib]
            run(manifest, "build", *flags, *names, warn=True)
        if self.inplace:
            for built, in_place in self.placements().items():
                copy(built, in_place)

    def placements(self) -> dict[str, str]:
        """For each file that pycc writes, its place among the project's sources."""
        build_py: Any = self.get_finalized_command("build_py")
        found = {}
        for extension in listed(self.distribution):
            *package, stem = extension.name.split(".")
            folder = build_py.get_package_dir(".".join(package))
            for file in (stem + suffix for suffix in SUFFIXES):
                found[os.path.join(self.build_lib, *package, file)] = os.path.join(folder, file)
        return found

    def get_outputs(self) -> list[str]:
        with self.others_only():
            return [*super().get_outputs(), *self.placements()]

    def get_output_mapping(self) -> dict[str, str]:
        with self.others_only():
            # That of distutils, which some projects extend, has no such method.
            others: dict[str, str] = getattr(super(), "get_output_mapping", dict)()
        return others | (self.placements() if self.inplace else {})

    def get_source_files(self) -> list[str]:
        files = super().get_source_files()
        for manifest in dict.fromkeys(it.manifest for it in listed(self.distribution)):
            for path in map(os.path.relpath, survey(manifest).inputs):
                if Path(path).parts[0] == os.pardir:
                    self.warn(f"an sdist cannot hold {path}, which is outside the project")
                else:
                    files.append(path)
        return files


def copy(built: str, path: str) -> None:
    try:
        _outputs.require_replaceable(path)
        _outputs.replace(path, Path(built).read_bytes())
    except _errors.CompileError as error:
        raise FileError(str(error)) from None
