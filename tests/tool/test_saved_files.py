"""Sources and manifests as people save them build the same bytes, or get a message with the cause."""

import ast
import inspect

import numpy as np
import pytest
from harness import Module, build, project, pycc, refusal, run

SOURCE = '''\
"""Größen, in µm."""
from maße import FAKTOR

def größe(länge, µ):
    """Eine Länge.

    Über zwei Zeilen."""
    text = """a
b\\
c"""  # ein Umbruch zählt einmal
    if µ > 0:
        return länge[µ] * FAKTOR \\
            + len(text)
    return 0.0
'''
MANIFEST = """\
# Für die Maße.
[[module]]
name = "geo"
source = "kerne.py"
cpu = "native"

[module.exports]
"größe" = '''
f8(f8[::1], i8)'''
"""
FILES = {"kerne.py": SOURCE, "maße.py": "FAKTOR = 2.5  # ≈ ℓ\n", "pycc.toml": MANIFEST}


def saved(folder, save=str.encode):
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in FILES.items():
        (folder / name).write_bytes(save(text))
    return folder


def outputs(folder, *arguments, cwd=None):
    done = pycc("build", "-q", *arguments, cwd=cwd or folder)
    assert (done.returncode, done.stderr) == (0, "")
    return [(folder / name).read_bytes() for name in ("geo.abi3.so", "geo.pyi")]


@pytest.fixture(scope="module")
def expected(tmp_path_factory):
    folder = saved(tmp_path_factory.mktemp("plain"))
    found = outputs(folder)
    (folder / "source.py").write_text(SOURCE)
    Module(folder).check("größe", np.arange(3.0), 2)
    return found


WAYS = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "mixed line ends": lambda text: text.replace("\n", "\r\n", 8).encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "tabs": lambda text: text.replace("    ", "\t").replace("\tÜber", "    Über").encode(),
    "no final newline": lambda text: text.rstrip().encode(),
    "blank lines at the end": lambda text: (text + "\n  \n\t").encode(),
    "decomposed names": lambda text: text.replace("größe", "gro\u0308ße").encode(),
}


@pytest.mark.parametrize("way", WAYS)
def test_a_way_of_saving_changes_nothing(tmp_path, expected, way):
    assert outputs(saved(tmp_path, WAYS[way])) == expected


@pytest.mark.parametrize(
    "signature",
    [" f8 ( f8 [ : : 1 ] , i8 , ) ", "\tf8(\n  f8[::1],  # längen\n\ti8\n)\n", "f8(f8[::1],i8)"],
)
def test_spacing_in_a_signature_changes_nothing(tmp_path, expected, signature):
    (saved(tmp_path) / "pycc.toml").write_text(MANIFEST.replace("f8(f8[::1], i8)", signature))
    assert outputs(tmp_path) == expected


@pytest.mark.parametrize("name", ["Mes données (v2)", "-a,b 'c' \"d\" $e;%f\\", "caf\udce9"])
def test_the_name_of_the_folder_changes_nothing(tmp_path, expected, name):
    folder = saved(tmp_path / name)
    done = pycc("build", "-q", "--message-format=json", cwd=folder, env={"TMPDIR": str(folder)})
    assert (done.returncode, done.stderr) == (0, "")
    assert outputs(folder) == expected
    assert "Fresh" in pycc("build", cwd=folder).stderr


def test_links_are_followed(tmp_path, expected):
    real, links = saved(tmp_path / "real"), tmp_path / "links"
    links.mkdir()
    for name in FILES:
        (links / name).symlink_to(f"../real/{name}")
    assert outputs(links) == expected
    (tmp_path / "alias").symlink_to("real")
    assert outputs(real, "--manifest", "alias/pycc.toml", cwd=tmp_path) == expected
    assert outputs(real, "--out-dir", "../alias", cwd=links) == expected
    (real / "maße.py").write_text("FAKTOR = 3.5")
    assert outputs(links) != expected


@pytest.mark.parametrize("name", [*FILES, "pyproject.toml"])
@pytest.mark.parametrize(
    ("encoding", "cause"),
    [("cp1252", "line 1 has the byte 0x"), ("utf-16", "UTF-16"), ("utf-16-le", "UTF-16")],
)
def test_another_encoding_is_named(tmp_path, name, encoding, cause):
    text = FILES.get(name, MANIFEST.replace("[module", "[tool.pycc.module"))
    saved(tmp_path)
    if name not in FILES:
        (tmp_path / "pycc.toml").unlink()
    (tmp_path / name).write_bytes(("# é\n" + text).encode(encoding, "replace"))
    done = pycc("check", cwd=tmp_path)
    assert done.returncode == 1
    assert all(phrase in done.stderr for phrase in [name, cause, "save it as UTF-8"]), done.stderr


def test_a_declared_encoding_counts_only_where_it_changes_the_text():
    source = "#!/usr/bin/python\n# -*- coding: {} -*-\ndef f():\n    return len('{}')"
    assert "`latin-1`" in refusal(source.format("latin-1", "é"), {"f": "()"})
    for encoding, letter in [("latin-1", "e"), ("UTF_8", "é")]:
        folder = project(source.format(encoding, letter), {"f": "()"})
        assert pycc("check", cwd=folder).returncode == 0


def test_an_error_has_its_line_and_column_whatever_the_line_ends(tmp_path):
    def save(text):
        return text.replace("0.0", "nope").replace("\n", "\r").encode("utf-8-sig")

    assert "kerne.py:14:12" in pycc("check", cwd=saved(tmp_path, save)).stderr


@pytest.mark.parametrize("name", ["kerne.py", "pycc.toml"])
def test_a_no_break_space_is_named(tmp_path, name):
    (saved(tmp_path) / name).write_text(FILES[name].replace(" = ", " =\N{NO-BREAK SPACE}", 1))
    assert "U+00A0" in pycc("check", cwd=tmp_path).stderr


@pytest.mark.parametrize("name", ["géo._maße", "計算"])
def test_a_module_has_a_name_outside_ascii(name):
    source, exports = "def f(x):\n    return x / 2", {"f": "(f8)"}
    module = build(source, exports, name=name, emit=["extension", "static"], c_prefix="geo_")
    assert module.native.f.__module__ == name
    module.check("f", 3.0)
    [header] = module.folder.glob("build/*.h")
    run("cc", "-std=c99", "-Wall", "-Werror", "-fsyntax-only", header)
    assert "c-prefix" in refusal(source, exports, name=name, emit="shared")


def test_a_name_is_read_as_python_reads_it():
    micro, mu = "\N{MICRO SIGN}", "\N{GREEK SMALL LETTER MU}"
    source = f"def {micro}(x):\n    return x / 1e6"
    exports = {micro: "(f8)", "g": {"function": micro, "signature": "(f8)"}}
    build(source, exports).check(mu, 3.0)
    assert "exported twice" in refusal(source, {micro: "(f8)", mu: "(i8)"})


DOCS = [
    'ends */ and /* opens, "quotes", \'\'\' and """',
    "C:\\new\\x\\N{table} \\u12 and a last one \\",
    "trigraph ??/\nspliced *\\\n/ and {{ jinja }} {% raw %} </script>",
    '"',
]
LIBC = ["exp", "free", "malloc", "main", "printf", "errno", "memcpy"]
KEYWORDS = "int, double, struct, register, new, bool, NULL, result, errno, größe, this"


@pytest.fixture(scope="module")
def texts():
    total = KEYWORDS.replace(",", " +")
    source = f"{DOCS[0]!r}\nimport math\n" + "".join(
        f"def {name}({KEYWORDS}):\n    {doc!r}\n    return math.exp({total})\n"
        for name, doc in zip(LIBC, DOCS * 2, strict=False)
    )
    exports = dict.fromkeys(LIBC, f"f8({'f8, ' * 11})")
    return build(source, exports, name="texts", emit=["extension", "shared"], c_abi="plain")


def test_docstrings_and_names_stay_text_in_the_module_and_its_stub(texts):
    stub = ast.parse((texts.folder / "texts.pyi").read_text())
    declared = {it.name: it for it in stub.body if isinstance(it, ast.FunctionDef)}
    for name in LIBC:
        source, native = getattr(texts.python, name), getattr(texts.native, name)
        assert source.__doc__ == native.__doc__ == ast.get_docstring(declared[name]).strip()
        assert [it.arg for it in declared[name].args.args] == KEYWORDS.split(", ")
        assert inspect.signature(native) == inspect.signature(source)
        texts.check(name, *[0.125] * 11, ulps=2)


@pytest.mark.parametrize("compiler", [["cc", "-std=c99"], ["c++", "-xc++"]])
def test_c_calls_exports_with_the_names_of_its_library_and_keywords(texts, compiler, tmp_path):
    calls = " + ".join(f"texts_{name}({', '.join('0' * 11)})" for name in LIBC)
    headers = "".join(f"#include <{it}.h>\n" for it in ["errno", "math", "stdio", "texts"])
    (tmp_path / "main.c").write_text(f'{headers}int main(void) {{ printf("%g", {calls}); }}\n')
    out = texts.folder / "build"
    flags = ["-Wall", "-Wextra", "-Werror", f"-I{out}", f"-L{out}", f"-Wl,-rpath,{out}"]
    run(*compiler, "main.c", *flags, "-ltexts", "-o", "main", cwd=tmp_path)
    assert run(tmp_path / "main") == str(len(LIBC))
