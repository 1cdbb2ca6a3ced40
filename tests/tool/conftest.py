import os
import shlex
import tomllib
import zipfile

import pytest
from harness import PYCC, REPOSITORY
from interpreters import WHEELS


@pytest.fixture(scope="session")
def wheel(tmp_path_factory):
    """What maturin makes of pyproject.toml, but with a script that runs the pycc under test."""
    project = tomllib.loads((REPOSITORY / "pyproject.toml").read_text())["project"]
    needs = "".join(f"Requires-Dist: {it}\n" for it in project["dependencies"])
    entries = "".join(
        f"[{group}]\n{name} = {target}\n"
        for group, targets in project["entry-points"].items()
        for name, target in targets.items()
    )
    package, info = REPOSITORY / "python", "pycc_aot-0.dist-info"
    files = {str(it.relative_to(package)): it.read_text() for it in package.rglob("*.py")} | {
        "pycc_aot-0.data/scripts/pycc": f'#!/bin/sh\nexec {shlex.quote(str(PYCC))} "$@"\n',
        f"{info}/METADATA": f"Metadata-Version: 2.1\nName: {project['name']}\nVersion: 0\n{needs}",
        f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        f"{info}/entry_points.txt": entries,
        f"{info}/RECORD": "",
    }
    files[f"{info}/RECORD"] = "".join(f"{name},,\n" for name in files)
    path = tmp_path_factory.mktemp("wheels") / "pycc_aot-0-py3-none-any.whl"
    with zipfile.ZipFile(path, "w") as archive:
        for name, text in files.items():
            member = zipfile.ZipInfo(name)
            member.external_attr = 0o100755 << 16
            archive.writestr(member, text)
    return path


@pytest.fixture(scope="session")
def offline(wheel):
    """The variables of an environment whose installers see only local wheels."""
    assert WHEELS.is_dir(), f"there is no {WHEELS}: run `python tests/interpreters.py`"
    env = {name: text for name, text in os.environ.items() if not name.startswith(("PIP_", "UV_"))}
    env |= {"PIP_CONFIG_FILE": os.devnull, "PIP_NO_INDEX": "1", "PIP_COMPILE": "0"}
    env |= {"PIP_FIND_LINKS": f"{wheel.parent.as_uri()} {WHEELS.as_uri()}"}
    return env
