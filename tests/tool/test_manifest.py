"""Reading the manifest."""

import json
import shutil

import numpy as np
import pytest
from harness import REPOSITORY, Module, pycc

SOURCE = "def f(x):\n    return x\n"
HEAD = '[[module]]\nname = "m"\nsource = "k.py"\n'
EXPORTS = '[module.exports]\nf = "f8(f8)"\n'


def with_option(line):
    return f"{HEAD}{line}\n{EXPORTS}"


def with_export(line):
    return f"{HEAD}[module.exports]\n{line}\n"


def errors(folder, manifest, name="pycc.toml"):
    """Each error's message and help, with the text that it underlines."""
    (folder / "k.py").write_text(SOURCE)
    (folder / name).write_text(manifest)
    done = pycc("check", "--message-format", "json", cwd=folder)
    assert done.returncode == 1, done.stderr
    found = []
    for error in map(json.loads, done.stderr.splitlines()):
        label = error["labels"][0]
        line = [*(folder / label["file"]).read_text().splitlines(), ""][label["line"] - 1]
        underlined = line[label["column"] - 1 : label["end_column"] - 1]
        found.append((f"{error['message']}; {label['text']}; {error['help']}", underlined))
    return found


FAULTS = [
    ("", "has no `module`", ""),
    ("[[module]\n", "invalid TOML", ""),
    ("module = 3", "expected a table", "3"),
    ("module = []", "the list is empty", "[]"),
    ("[biuld]\n" + HEAD + EXPORTS, "did you mean `build`?", "biuld"),
    ('[build]\nname = "m"\n' + HEAD + EXPORTS, "unknown key `name`", "name"),
    ('[build]\ncpu = "nativ"\n' + HEAD + EXPORTS, "did you mean `native`?", '"nativ"'),
    ('[[module]]\nsource = "k.py"\n' + EXPORTS, "has no `name`", "[[module]]"),
    ('[[module]]\nname = "m"\n' + EXPORTS, "has no `source`", "[[module]]"),
    (HEAD, "has no `exports`", "[[module]]"),
    (HEAD + "[module.exports]\n", "exports nothing", "[module.exports]"),
    (2 * (HEAD + EXPORTS), "two modules are named `m`", '"m"'),
    (HEAD.replace("k.py", "absent.py") + EXPORTS, "there is no file", '"absent.py"'),
    (HEAD.replace("k.py", ".") + EXPORTS, "there is no file", '"."'),
    *[
        (HEAD.replace('"m"', f'"{name}"') + EXPORTS, "expected an import name", f'"{name}"')
        for name in ["", "a-b", "a..b", "../m", "3d", "geo.class", "€"]
    ],
    (with_option("bounds_check = false"), "did you mean `bounds-check`?", "bounds_check"),
    (with_option("zzz = 1"), "the keys here are name, source", "zzz"),
    (with_option('fast-math = "yes"'), "expected a boolean", '"yes"'),
    (with_option('cpu = "i686"'), "unknown CPU `i686`", '"i686"'),
    (with_option('emit = ["extension", "shard"]'), "did you mean `shared`?", '"shard"'),
    (with_option("emit = []"), "the list is empty", "[]"),
    (with_option('c-prefix = "a b"'), "C name", '"a b"'),
    *[
        (with_option(f'version = "{version}"'), "up to four numbers", f'"{version}"')
        for version in ["1.0rc1", "", "1..2", "1.2.3.4.5"]
    ],
    (with_option('c-abi = "fortran"'), "`status` or `plain`", '"fortran"'),
    (with_option('emit = ["spir"]'), "did you mean `spirv`?", '"spir"'),
    (with_option('arithmetic = "nunba"'), "numba", '"nunba"'),
    (with_option('globals = "imported"'), "did you mean `import`", '"imported"'),
    *[
        (with_option(f'{key} = "yes"'), "expected a boolean", '"yes"')
        for key in ["parallel", "nogil"]
    ],
    (with_export("f = 3"), "expected a string", "3"),
    (with_export("f = []"), "the list is empty", "[]"),
    (with_export('f = ""'), "it is empty", '""'),
    (with_export('f = "f8(flaot64)"'), "did you mean `float64`?", "flaot64"),
    (with_export("f = '''f8(flaot64)'''"), "unknown type", "flaot64"),
    (with_export(r'f = "f8(\u0066laot64)"'), "unknown type", r'"f8(\u0066laot64)"'),
    (with_export('f = ["f8(f8)", "f4(float)"]'), "same parameter types", '"f4(float)"'),
    (with_export('"a b" = "f8(f8)"'), "not a Python name", '"a b"'),
    (with_export('lambda = "f8(f8)"'), "not a Python name", "lambda"),
    (with_export('__name__ = "f8(f8)"'), "reserved", "__name__"),
    (with_export("fast-math = true"), "cannot be exported", "fast-math"),
    (with_export("f = {}"), "has no `signature`", "{}"),
    (with_export('g = { signature = "(f8)", function = "a:b:c" }'), "package.module", '"a:b:c"'),
    (with_export('f = { signature = "(f8)", cpu = "native" }'), "for one export", "cpu"),
    (with_export('f = { signature = "(f8)", nogill = true }'), "`nogil`?", "nogill"),
    (with_export('f = { kind = "kernal", signature = "(f8)" }'), "`kernel`?", '"kernal"'),
]


@pytest.mark.parametrize(("manifest", "message", "culprit"), FAULTS, ids=[f[1] for f in FAULTS])
def test_a_fault_is_named_and_underlined(tmp_path, manifest, message, culprit):
    [(said, underlined)] = errors(tmp_path, manifest)
    assert message in said
    assert underlined == culprit


@pytest.mark.parametrize(
    "signature",
    [
        "(" * 8000,
        "tuple[" * 2000 + "f8" + "]" * 2000,
        "-" * 16000 + "1",
        "f8(" * 100_000,
        "\\u0000",
    ],
    ids=["parentheses", "tuples", "operators", "long", "null"],
)
def test_an_absurd_signature_is_one_error(tmp_path, signature):
    assert len(errors(tmp_path, with_export(f'f = "{signature}"'))) == 1


def test_independent_errors_come_in_one_run(tmp_path):
    exports = 'f = ["f8(f9)", "i3(f8)"]\nabsent = "f8(f8)"'
    manifest = f"[build]\nzzz = 1\n{HEAD}debug = 0\n[module.exports]\n{exports}\n"
    manifest += HEAD.replace('"m"', '"-"') + EXPORTS
    underlined = [text for _, text in errors(tmp_path, manifest)]
    assert underlined == ["zzz", "0", "f9", "i3", '"-"', "absent"]


def test_an_inherited_fault_is_reported_once(tmp_path):
    manifest = '[build]\ncpu = "z80"\n' + HEAD + EXPORTS + HEAD.replace('"m"', '"n"') + EXPORTS
    assert len(errors(tmp_path, manifest)) == 1


def test_a_syntax_error_does_not_hide_pyproject(tmp_path):
    [(said, _)] = errors(tmp_path, "[tool.pycc.build]\ncpu = native\n", "pyproject.toml")
    assert "invalid TOML" in said


def test_pyproject_is_found_above_other_pyprojects(tmp_path):
    manifest = (HEAD + EXPORTS).replace("[module", "[tool.pycc.module")
    (tmp_path / "pyproject.toml").write_text(f'[project]\nname = "p"\n{manifest}')
    (tmp_path / "k.py").write_text(SOURCE)
    inner = tmp_path / "inner"
    (inner / "deep").mkdir(parents=True)
    (inner / "pyproject.toml").write_text("[tool.ruff]\n")
    assert pycc("build", cwd=inner / "deep").returncode == 0
    assert (tmp_path / "m.abi3.so").is_file()
    assert "no `[tool.pycc]`" in pycc("build", "--manifest", inner / "pyproject.toml").stderr


def test_every_form_of_export_and_the_nearest_option(tmp_path):
    (tmp_path / "source.py").write_text("def at(a, i): return a[i]\ndef twice(x): return x + x\n")
    (tmp_path / "other.py").write_text("def half(x): return x / 2\n")
    (tmp_path / "pycc.toml").write_text("""
        [build]
        cpu = "z80"
        bounds-check = false
        arithmetic = "python"
        globals = "static"
        parallel = false

        [[module]]
        name = "forms"
        source = "source.py"
        cpu = "native"
        emit = "extension"

        [module.exports]
        twice = ["i8(i8)", "(f8)"]
        half = { function = "other:half", signature = "f8(f8)" }
        unchecked = { function = "at", signature = "f8(f8[:], i8)" }

        [module.exports.at]
        signature = ["f8(f8[:], i8)"]
        bounds-check = true
    """)
    done = pycc("build", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    module = Module(tmp_path)
    module.check_all("twice", [(2,), (2.5,)])
    assert module.native.half(3.0) == 1.5
    whole = np.arange(4.0)
    module.check("at", whole[:2], 3)
    assert module.native.unchecked(whole[:2], 3) == whole[3]


def test_the_example_manifest_is_valid(tmp_path):
    shutil.copytree(REPOSITORY / "examples", tmp_path / "examples")
    shutil.copy(REPOSITORY / "pycc.toml.example", tmp_path / "pycc.toml")
    done = pycc("check", "-q", cwd=tmp_path)
    assert (done.returncode, done.stderr) == (0, "")
