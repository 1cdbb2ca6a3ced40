"""Whatever stops a build, the last good outputs survive and the next build succeeds."""

import os
import random
import resource
import shutil
import signal
import subprocess
import sys
import time

import pytest
from harness import PYCC, project, pycc

SOURCES = [
    f"def f(x):\n    '{n}'\n    return x + {n}\ndef g(x):\n    return x * {n}" for n in (2, 3)
]
KILLS = int(os.environ.get("PYCC_KILLS", "12"))
# Root may write anywhere, unless it gives up that right.
AS_A_USER = ["setpriv", "--bounding-set=-dac_override"] * (os.geteuid() == 0)


def files(folder):
    paths = (path for path in folder.rglob("*") if path.is_file() and ".pycc" not in path.parts)
    return {str(path.relative_to(folder)): path.read_bytes() for path in paths}


def built(folder, source):
    (folder / "source.py").write_text(source)
    done = pycc("build", "-q", cwd=folder)
    assert (done.returncode, done.stderr) == (0, "")
    return files(folder)


@pytest.fixture(scope="module")
def original():
    """A project that has been built from the first source, and its files for either."""
    folder = project("", {"f": "(f8)", "g": "(f8)"}, name="geo", emit=["extension", "shared"])
    new = built(folder, SOURCES[1])
    shutil.rmtree(folder / ".pycc")
    return folder, built(folder, SOURCES[0]), new


@pytest.fixture
def edited(original, tmp_path):
    """A copy with the second source. At the end it must build, and have no other files."""
    folder = shutil.copytree(original[0], tmp_path / "geo")
    (folder / "source.py").write_text(SOURCES[1])
    yield folder
    assert built(folder, SOURCES[1]) == original[2]


def fails(folder, cause, *before, env=None, **options):
    files_before = files(folder)
    env = os.environ | (env or {})
    command = [*before, PYCC, "build"]
    done = subprocess.run(
        command, cwd=folder, env=env, capture_output=True, text=True, check=False, **options
    )
    assert done.returncode == 1 and cause in done.stderr, done.stderr
    assert files(folder) == files_before


def linker(tmp_path, action):
    """Names a C compiler that runs a line of Python once it has linked the C library, the last output."""
    (tmp_path / "linker.py").write_text(
        "import os, resource, subprocess, sys\n"
        "status = subprocess.call(['cc', *sys.argv[1:]])\n"
        "if '-Wl,-soname,libgeo.so' in sys.argv:\n"
        "    output = sys.argv[sys.argv.index('-o') + 1]\n"
        f"    {action}\n"
        "sys.exit(status)"
    )
    script = tmp_path / "linker"
    script.write_text(f'#!/bin/sh\nexec "{sys.executable}" -S "$0.py" "$@"\n')
    script.chmod(0o755)
    return {"CC": str(script)}


def test_a_build_is_killed_at_random_moments(original, edited, tmp_path):
    _, *versions = original
    start = time.monotonic()
    built(edited, SOURCES[1])
    duration, moments, killed = time.monotonic() - start, random.Random(0), 0
    env = os.environ | {"TMPDIR": str(tmp_path)}
    for turn in range(KILLS):
        (edited / "source.py").write_text(SOURCES[turn % 2])
        if turn % 3 == 0:
            shutil.rmtree(edited / ".pycc")
        process = subprocess.Popen([PYCC, "build", "-q"], cwd=edited, env=env, process_group=0)
        time.sleep(moments.uniform(0, duration))
        os.killpg(process.pid, moments.choice([signal.SIGKILL, signal.SIGINT, signal.SIGTERM]))
        killed += process.wait() < 0
        found = files(edited)
        for name in versions[0]:
            assert found[name] in [version[name] for version in versions], name
        assert built(edited, SOURCES[turn % 2]) == versions[turn % 2]
    assert killed


def test_a_build_is_killed_while_it_writes_an_output(edited, tmp_path):
    before = files(edited)
    env = linker(tmp_path, "resource.prlimit(os.getppid(), resource.RLIMIT_FSIZE, (999, 999))")
    assert pycc("build", cwd=edited, env=env).returncode == -signal.SIGXFSZ
    assert before.items() < files(edited).items()


@pytest.mark.parametrize("room", [0, 300, 30_000])
def test_the_disk_is_full(edited, room):
    """With SIGXFSZ ignored, as Python has it, a write past the limit fails as on a full disk."""
    fails(
        edited,
        "cannot write temporary files",
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
        restore_signals=False,
    )


def test_the_disk_fills_after_the_link(edited, tmp_path):
    env = linker(tmp_path, "resource.prlimit(os.getppid(), resource.RLIMIT_FSIZE, (999, 999))")
    fails(edited, "geo.abi3.so: File too large", env=env, restore_signals=False)


@pytest.mark.parametrize(("folder", "output"), [(".", "geo.abi3.so"), ("build", "libgeo.so")])
def test_an_output_folder_is_read_only(edited, folder, output):
    (edited / folder).chmod(0o555)
    fails(edited, f"{output}: Permission denied", *AS_A_USER)
    (edited / folder).chmod(0o755)


def test_a_read_only_cache_does_not_stop_a_build(original, edited):
    for path in [edited / ".pycc", *(edited / ".pycc").iterdir()]:
        path.chmod(0o555)
    subprocess.run([*AS_A_USER, PYCC, "build", "-q"], cwd=edited, check=True)
    assert files(edited) == original[2]
    (edited / ".pycc").chmod(0o755)


@pytest.mark.parametrize(
    ("action", "cause"),
    [
        ("sys.exit('ld: No space left on device')", "No space left on device"),
        ("os.kill(os.getpid(), 9)", "SIGKILL"),
        ("os.remove(output)", "it wrote nothing"),
        ("os.truncate(output, 64)", "made a damaged"),
    ],
)
def test_the_linker_fails(edited, tmp_path, action, cause):
    fails(edited, cause, env=linker(tmp_path, action))
