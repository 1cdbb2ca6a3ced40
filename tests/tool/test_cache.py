"""Incremental builds: what is compiled again, what is not, and what the cache survives."""

import fcntl
import json
import os
import pty
import shutil
import subprocess
import sys

import pytest
from harness import PYCC, project, pycc

FIRST = """\
import math
from helpers import SCALE, shift

SQUARES = (0.0, 1.0, 4.0, 9.0)


def twice(x):
    return 2 * x


def root(x):
    return math.sqrt(twice(x))
"""
REST = """

def look_up(i):
    return SQUARES[i] * SCALE


def moved(x):
    return shift(x)
"""
HELPERS = "SCALE = 3.0\n\n\ndef shift(x):\n    return 1 / x\n"
EXPORTS = {"root": "f8(f8)", "look_up": "f8(i8)", "moved": "f8(f8)"}
CALLS = ["root(2.0)", "root(-1.0)", "look_up(3)", "look_up(4)", "moved(4.0)", "moved(0.0)"]
OUTCOMES = """
import importlib, sys, traceback
for call in sys.argv[2:]:
    try:
        print(eval(call, vars(importlib.import_module(sys.argv[1])).copy()))
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)[2:]
        print(type(error), [(it.filename.split("/")[-1], it.lineno, it.name) for it in frames])
"""


def messages(folder, *arguments, env=None):
    done = pycc(*arguments, "--message-format", "json", cwd=folder, env=env)
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


def compiled(folder, *arguments, env=None):
    """Build, and say which exports were compiled."""
    module, _ = messages(folder, "build", *arguments, env=env)
    return set(module["compiled"]) - {"<module>"}


def is_fresh(folder):
    return messages(folder, "build")[0]["fresh"]


def edit(path, old, new):
    """The date stays, so that only the contents can tell."""
    before, text = path.stat(), path.read_text()
    assert old in text
    path.write_text(text.replace(old, new, 1))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def assert_agrees(folder, calls=CALLS):
    """Results, exceptions and the lines of tracebacks are CPython's."""
    native, python = (
        subprocess.check_output([sys.executable, "-Bc", OUTCOMES, name, *calls], cwd=folder)
        for name in ["geo", "source"]
    )
    assert native == python


def outputs(folder):
    names = ["geo.abi3.so", "geo.pyi", "build/libgeo.so", "build/geo.h"]
    return [folder / name for name in names]


def contents(folder):
    return [path.read_bytes() for path in outputs(folder)]


def identities(folder):
    return [(path.stat().st_ino, path.stat().st_mtime_ns) for path in outputs(folder)]


def entries(folder):
    return sorted((folder / ".pycc").iterdir())


def unbuilt():
    files, emit = {"helpers.py": HELPERS}, ["extension", "shared"]
    return project(FIRST + REST, EXPORTS, files=files, name="geo", emit=emit)


@pytest.fixture(scope="module")
def original():
    folder = unbuilt()
    assert compiled(folder) == set(EXPORTS)
    return folder


@pytest.fixture
def geo(original, tmp_path):
    folder = shutil.copytree(original, tmp_path / "geo")
    assert compiled(folder) == set()
    return folder


def test_a_build_with_nothing_to_do_touches_nothing(geo):
    before = identities(geo)
    (geo / "source.py").touch()
    assert pycc("build", cwd=geo).stderr.split()[:2] == ["Fresh", "geo"]
    edit(geo / "source.py", "shift(x)\n", "shift(x)  # No line moves.\n")
    assert is_fresh(geo)
    assert identities(geo) == before


def test_a_comment_compiles_nothing_and_moves_tracebacks(geo):
    edit(geo / "source.py", "def root(x):\n", "# One.\ndef root(x):\n    # Two.\n\n")
    edit(geo / "helpers.py", "def shift", "# Three.\ndef shift")
    assert compiled(geo) == set()
    assert_agrees(geo)


@pytest.mark.parametrize(
    ("file", "old", "new", "affected"),
    [
        ("source.py", "math.sqrt(", "math.log(", {"root"}),
        ("source.py", "2 * x", "3 * x", {"root"}),
        ("helpers.py", "1 / x", "7 / x", {"moved"}),
        ("helpers.py", "3.0", "5.0", {"look_up"}),
        ("source.py", "9.0)", "8.0)", {"look_up"}),
        ("pycc.toml", '"f8(i8)"', '"f4(i1)"', {"look_up"}),
        ("pycc.toml", '"f8(i8)"', '{ signature = "f8(i8)", fast-math = true }', {"look_up"}),
        ("pycc.toml", "[[module]]", "[build]\nfast-math = true\n[[module]]", set(EXPORTS)),
        ("pycc.toml", '"native"', '"generic"', set(EXPORTS)),
    ],
)
def test_an_edit_compiles_what_it_affects(geo, file, old, new, affected):
    edit(geo / file, old, new)
    assert compiled(geo) == affected
    assert_agrees(geo)
    edit(geo / file, new, old)
    assert compiled(geo) == set()


def test_exports_do_not_depend_on_their_neighbours():
    """Each has tables, helpers, sites and NumPy calls, some of them shared with the others."""
    source = "import numpy as np\nSHARED = np.arange(4.0)\ndef pick(a, i): return a[i]\n"
    bodies = {
        "a": "np.sqrt(OWN_a * x).sum() + pick(SHARED, i)",
        "b": "pick(OWN_b, i) + (SHARED * x).sum() + a(x, i)",
        "c": "np.sqrt(SHARED + x).max() / OWN_c[i]",
    }
    for size, (name, body) in enumerate(bodies.items(), 2):
        source += f"OWN_{name} = np.arange({size}.0) + 1\ndef {name}(x, i):\n    return {body}\n"
    folder = project(source, dict.fromkeys("bc", "f8(f8, i8)"), name="geo")
    assert compiled(folder) == {"b", "c"}
    edit(folder / "pycc.toml", '"b" =', 'a = "f8(f8, i8)"\n"b" =')
    assert compiled(folder) == {"a"}
    edit(folder / "pycc.toml", '"b" =', "# b =")
    assert compiled(folder) == set()
    assert_agrees(folder, ["a(2.0, 3)", "a(2.0, 4)", "c(5.0, 1)", "c(5.0, 4)"])


def test_a_new_file_can_change_what_an_import_means(geo):
    (geo / "helpers").mkdir()
    (geo / "helpers/__init__.py").write_text(HELPERS.replace("3.0", "4.0"))
    assert compiled(geo) == {"look_up"}
    assert_agrees(geo)


def test_flags_count(geo):
    assert compiled(geo, "--cpu", "generic") == set(EXPORTS)
    assert compiled(geo, "--skip-pass", "fuse") == set(EXPORTS)
    assert compiled(geo, "--out-dir", "elsewhere") == set()
    assert (geo / "elsewhere/geo.abi3.so").is_file()
    assert pycc("build", "--out-dir", "elsewhere", cwd=geo, env={"CC": "false"}).returncode == 1


def test_another_compiler_compiles_everything(geo, tmp_path):
    other = shutil.copy(PYCC, tmp_path)
    said = subprocess.run([other, "build"], cwd=geo, capture_output=True, text=True, check=True)
    os.remove(other)
    assert "compiled 3 of 3 exports" in said.stderr


def test_a_lost_or_changed_output_comes_back(geo):
    before = contents(geo)
    (geo / "geo.abi3.so").unlink()
    edit(geo / "geo.pyi", "root", "toor")
    assert not is_fresh(geo)
    assert contents(geo) == before


def test_a_fresh_module_still_warns():
    folder = project("def f(x, out=None):\n    return x\n", {"f": "f8(f8, f8)"})
    first, second = (pycc("build", cwd=folder).stderr for _ in range(2))
    assert "warning" in first
    assert second.partition("   Fresh")[0] == first.partition("   Built")[0]


def flip_a_byte(paths):
    for path in paths:
        data = bytearray(path.read_bytes())
        data[len(data) // 2] ^= 1
        path.write_bytes(data)


def cut_short(paths):
    for path in paths:
        os.truncate(path, path.stat().st_size // 2)


def swap(paths):
    data = [path.read_bytes() for path in paths]
    for path, other in zip(paths, data[1:] + data[:1], strict=True):
        path.write_bytes(other)


def make_folders(paths):
    for path in paths:
        path.unlink()
        (path / "inner").mkdir(parents=True)


@pytest.mark.parametrize("damage", [flip_a_byte, cut_short, swap, make_folders])
def test_a_damaged_cache_heals(geo, damage):
    before = contents(geo)
    damage(entries(geo))
    assert compiled(geo) == set(EXPORTS)
    assert contents(geo) == before
    (geo / "geo.abi3.so").unlink()
    assert compiled(geo) == set()


def test_a_build_can_do_without_the_cache():
    folder = unbuilt()
    (folder / ".pycc").write_text("mine")
    done = pycc("build", cwd=folder)
    assert done.returncode == 0
    assert "warning: cannot use the cache" in done.stderr
    assert pycc("clean", cwd=folder).returncode == 0
    assert (folder / ".pycc").read_text() == "mine"


def test_the_cache_stops_growing():
    folder, counts = project("", {"f": "f8(f8)"}, name="m0"), []
    for number in range(8):
        (folder / "source.py").write_text(f"def f(x):\n    return x + {number}\n")
        assert compiled(folder) == {"f"}
        counts.append(len(entries(folder)))
    assert counts[-1] == counts[3]
    edit(folder / "pycc.toml", "m0", "m1")
    compiled(folder)
    assert len(entries(folder)) == counts[0]


def test_builds_take_turns():
    folder = unbuilt()
    (folder / ".pycc").mkdir()
    lock = os.open(folder / ".pycc", os.O_RDONLY)
    fcntl.flock(lock, fcntl.LOCK_EX)
    command = {"args": [PYCC, "build"], "cwd": folder, "stderr": subprocess.PIPE, "text": True}
    builds = [subprocess.Popen(**command) for _ in range(3)]
    waiting = [build.stderr.readline().split()[0] for build in builds]
    os.close(lock)
    assert waiting == ["Waiting"] * 3
    verbs = sorted(build.communicate()[1].split()[0] for build in builds)
    assert verbs == ["Built", "Fresh", "Fresh"]
    assert_agrees(folder)


def test_outputs_do_not_depend_on_folder_threads_or_history(original):
    folder = unbuilt()
    edit(folder / "source.py", FIRST, "# Moved.\n" + FIRST.replace("2 * x", "x"))
    compiled(folder, env={"RAYON_NUM_THREADS": "1"})
    (folder / "source.py").write_text(FIRST + REST)
    assert compiled(folder) == {"root"}
    assert contents(folder) == contents(original)


def test_bytecode_is_the_same_each_time():
    first, second = unbuilt(), unbuilt()
    builds = [messages(it, "build", "--emit", "bytecode")[0] for it in [first, second, first]]
    assert [build["fresh"] for build in builds] == [False, False, True]
    assert (first / "build/geo.pyc").read_bytes() == (second / "build/geo.pyc").read_bytes()


def test_a_terminal_sees_progress():
    ours, theirs = pty.openpty()
    env = os.environ | {"TERM": "xterm"}
    subprocess.run([PYCC, "build"], cwd=unbuilt(), stderr=theirs, env=env, check=True)
    os.write(theirs, b"END")
    shown = b""
    while not shown.endswith(b"END"):
        shown += os.read(ours, 4096)
    os.close(ours)
    os.close(theirs)
    assert b"] 0/" in shown


def test_messages_name_what_was_read_and_written(geo):
    read = [str(geo / name) for name in ["helpers.py", "pycc.toml", "source.py"]]
    module, finished = messages(geo, "build")
    assert (module["reason"], module["name"], module["fresh"]) == ("module", "geo", True)
    assert set(map(str, outputs(geo))) <= set(module["outputs"])
    for last in [finished, messages(geo, "check")[-1]]:
        assert (last["reason"], last["success"], last["inputs"]) == ("finished", True, read)
    (geo / "helpers.py").write_text("def shift(:\n")
    failed = pycc("build", "--message-format", "json", cwd=geo)
    assert json.loads(failed.stdout)["success"] is False
    assert json.loads(failed.stderr.splitlines()[0])["file"] == "helpers.py"


def names(folder):
    return {str(path.relative_to(folder)) for path in folder.rglob("*")}


SOURCES = {"pycc.toml", "source.py", "helpers.py"}


def test_clean_leaves_the_sources(geo):
    edit(geo / "pycc.toml", '"geo"', '"renamed"')
    compiled(geo, "--emit", "extension,bytecode")
    [cleaned] = messages(geo, "clean")
    assert str(geo / "geo.abi3.so") in cleaned["removed"]
    assert names(geo) == SOURCES
    assert messages(geo, "clean") == [{"reason": "cleaned", "removed": []}]
    assert names(geo) == SOURCES


def test_clean_needs_neither_the_cache_nor_a_good_manifest(geo, tmp_path):
    broken = shutil.copytree(geo, tmp_path / "broken")
    compiled(broken)
    (broken / "pycc.toml").write_text("[[module")
    assert pycc("clean", cwd=broken).returncode == 1
    assert names(broken) == SOURCES
    assert all(path.exists() for path in outputs(geo))
    shutil.rmtree(geo / ".pycc")
    messages(geo, "clean")
    assert names(geo) == SOURCES


def test_clean_keeps_what_pycc_did_not_write(geo, tmp_path):
    (geo / ".pycc/mine").touch()
    compiled(geo, "--out-dir", "../out")
    (geo / "geo.pyi").write_text("# Mine now.\n")
    (geo / "build/notes.txt").write_text("Generated by pycc, and then by me")
    messages(geo, "clean")
    assert names(geo) == SOURCES | {"geo.pyi", "build", "build/notes.txt", ".pycc", ".pycc/mine"}
    assert (tmp_path / "out/geo.abi3.so").exists()
    messages(geo, "clean", "--out-dir", tmp_path / "out")
    assert names(tmp_path / "out") == set()
