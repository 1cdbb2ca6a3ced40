"""`pycc explain`: what it says, that this is true of a build, and its page."""

import json
import platform
import re
from html.parser import HTMLParser
from pathlib import Path

import pytest
from harness import project, pycc

KERNELS = Path(__file__).with_name("kernels.py")
SIBLING = {"sibling.py": "def doubled(value):\n    return value * 2\n"}
V = "f8[::1]"
EXPORTS = {
    "typed": f"({V}, i8)",
    "memory": f"({V}, {V})",
    "stepping": f"({V}, i8)",
    "checks": f"({V}, i8[::1], {V}, i8)",
    "trusting": {
        "function": "checks",
        "signature": f"({V}, i8[::1], {V}, i8)",
        "bounds-check": False,
    },
    "scale": ["(f8[:])", "(f4[::1])"],
    "total": f"({V})",
    "loose": {"function": "total", "signature": f"({V})", "fast-math": True},
    "previous": f"({V}, {V})",
    "obstacles": f"({V}, {V})",
    "shapes_of_loops": f"(f8[:, ::1], {V})",
    "shared": {"signature": f"({V})", "parallel": True},
    "columns": f"(f8[:, ::1], {V})",
    "as_hinted": f"({V}, i8[::1], {V})",
    "both": f"({V}, f4[::1])",
    "ratio": {"kind": "ufunc", "signature": "f8(f8, f8)"},
}
IS_X86 = platform.machine() == "x86_64"
CPU, DOUBLES = ("x86-64-v3", 4) if IS_X86 else ("generic", 2)


def explained(folder, *arguments):
    done = pycc("explain", "--message-format", "json", *arguments, cwd=folder)
    assert done.returncode == 0, done.stderr
    *messages, last = map(json.loads, done.stdout.splitlines())
    assert (last["reason"], last["success"]) == ("finished", True)
    return messages


def notes_on(explanation, text, topic):
    lines = [line for passage in explanation["passages"] for line in passage["lines"]]
    [line] = [line for line in lines if line["text"].strip().startswith(text)]
    return [note for note in line["notes"] if note["topic"] == topic]


@pytest.fixture(scope="module")
def folder():
    return project(KERNELS, EXPORTS, files=SIBLING, name="kernels", cpu=CPU)


@pytest.fixture(scope="module")
def said(folder):
    """By export; the first signature of each."""
    return {message["export"]: message for message in reversed(explained(folder))}


@pytest.mark.parametrize(
    ("line", "types"),
    [
        ("def typed", {"a": V, "n": "int"}),
        ("total = ", {"total": "float"}),
        ("total += ", {"total": "np.float64"}),
        ("pairs = ", {"pairs": "list[tuple[i8, f8]]"}),
        ("for item", {"item": "int or float"}),
        ("half = ", {"half": "f8[:]"}),
        ("return total", {"return": "tuple[float | np.float64, f8[:], float]"}),
        ("def doubled", {"value": f"int or float or {V}"}),
    ],
)
def test_types(said, line, types):
    [note] = notes_on(said["typed"], line, "types")
    assert note["types"] == types


def test_called_functions_follow_the_export(said):
    assert [it["file"] for it in said["typed"]["passages"]] == ["source.py", "sibling.py"]


@pytest.mark.parametrize(
    ("export", "line", "verdicts", "words"),
    [
        ("memory", "gap = ", ["fused"], "computed at line 25"),
        ("memory", "small = ", ["stack"], "`np.zeros(3)`"),
        ("memory", "weights = ", ["fused", "heap"], "`gap * gap`"),
        ("memory", "a[1:] = ", ["buffered"], "shares addresses"),
        ("memory", "return", ["in-place"], "over `np.exp(gap * gap)` (line 25)"),
        ("stepping", "force = ", ["reused"], "is written to later"),
        ("stepping", "x = ", ["heap-in-loop"], "is carried to the next iteration"),
    ],
)
def test_memory(said, export, line, verdicts, words):
    notes = notes_on(said[export], line, "memory")
    assert [note["verdict"] for note in notes] == verdicts
    assert words in notes[0]["text"]


@pytest.mark.parametrize(
    ("export", "line", "verdict", "kind"),
    [
        ("checks", "first = ", "once", "bounds"),
        ("checks", "pick = ", "removed", "bounds"),
        ("checks", "value = ", "in-loop", "bounds"),
        ("checks", "out[i] = ", "before-loop", "bounds"),
        ("checks", "n += ", "in-loop", "overflow"),
        ("checks", "return", "once", "zero division"),
        ("trusting", "value = ", "unchecked", "bounds"),
        ("trusting", "n += ", "in-loop", "overflow"),
        ("memory", "gap = ", "once", "shapes"),
        ("stepping", "force[0]", "in-outer-loop", "bounds"),
        ("obstacles", "out[i] = ", "in-loop", "domain"),
        ("previous", "out[i] = ", "in-loop", "bounds"),
        ("ratio", "return", "in-vectors", "zero division"),
    ],
)
def test_the_dearest_check_of_a_line(said, export, line, verdict, kind):
    note = notes_on(said[export], line, "checks")[-1]
    assert (note["verdict"], note["kinds"]) == (verdict, [kind])


@pytest.mark.parametrize(
    ("export", "line", "kind", "culprit", "hint"),
    [
        ("total", "for i", "float-order", "`s += a[i]`", "fast-math = true"),
        ("previous", "for i", "check", "`a[i - 9]`", "keeps one sign"),
        ("obstacles", "for i", "library", "`math.log10(a[i])`", "NumPy's `exp`"),
        ("obstacles", "for j", "dependence", "`a[j]`", "second array"),
        ("obstacles", "for k", "recurrence", "`x * x + a[k]`", None),
        ("obstacles", "while", "recurrence", "`x / 3`", None),
        ("obstacles", "for m", "exit", "end early", None),
    ],
)
def test_why_a_loop_is_not_vectorised(said, export, line, kind, culprit, hint):
    [note] = notes_on(said[export], line, "loop")
    assert (note["verdict"], note["kinds"][0]) == ("scalar", kind)
    assert culprit in note["text"]
    assert hint in note["hint"] if hint else note["hint"] is None
    assert any(it.startswith("loop not vectorized: ") for it in note["remarks"])


@pytest.mark.parametrize(
    ("export", "line"),
    [("scale", "for i"), ("loose", "for i"), ("memory", "weights =")],
)
def test_vectorised_loops(said, export, line):
    [note] = notes_on(said[export], line, "loop")
    assert (note["verdict"], note["widths"]) == ("vectorised", {CPU: DOUBLES})


@pytest.mark.parametrize(
    ("export", "line", "words"),
    [
        ("ratio", "def", "16 iterations side by side"),
        ("columns", "for j", "16 iterations side by side"),
        ("columns", "for i", "for 16 iterations of"),
    ],
)
def test_loops_in_lanes(said, export, line, words):
    [note] = notes_on(said[export], line, "loop")
    assert (note["verdict"], note["widths"]) == ("vectorised", {CPU: 16})
    assert words in note["text"]


def test_following_the_hints_gives_vectors(said):
    for line in ("for i", "for j", "for count"):
        assert [it["verdict"] for it in notes_on(said["as_hinted"], line, "loop")] == ["vectorised"]


def test_copies_that_differ_are_told_apart_by_their_calls(said):
    first, second = notes_on(said["both"], "for i", "loop")
    assert [it["widths"][CPU] for it in (first, second)] == [DOUBLES, 2 * DOUBLES]
    call = KERNELS.read_text().splitlines().index("    scale(singles)") + 1
    assert second["text"].startswith(f"as called at line {call},")


def test_other_ends_of_a_loop(said):
    def note(line):
        [only] = notes_on(said["shapes_of_loops"], line, "loop")
        return only

    assert note("for col")["verdict"] == "outer"
    assert "along the last axis" in note("for row")["hint"]
    assert (note("for i")["verdict"], "`memset`" in note("for i")["text"]) == ("replaced", True)
    assert note("for k")["verdict"] == "unrolled"


def test_threads(said):
    lines = ["for i", "for j", "return"]
    found = [notes_on(said["shared"], line, "threads")[0]["verdict"] for line in lines]
    assert found == ["threaded", "serial", "threaded"]
    assert "Runs on one thread." in said["total"]["general"]
    assert said["shared"]["general"] == []


def test_each_signature_at_each_level(folder):
    doubles, singles = explained(folder, "kernels.scale", "--cpu", "portable")
    assert [it["signature"] for it in (doubles, singles)] == [
        "(f8[:]) -> none",
        "(f4[::1]) -> none",
    ]
    assert ["C order" in " ".join(it["general"]) for it in (doubles, singles)] == [True, False]
    expected = {"x86-64": 4, "x86-64-v3": 8, "x86-64-v4": 16} if IS_X86 else {"generic": 4}
    assert notes_on(singles, "for i", "loop")[0]["widths"] == expected


def test_it_follows_the_flags_of_a_build(folder):
    [unfused] = explained(folder, "memory", "--skip-pass", "fuse")
    assert [it["verdict"] for it in notes_on(unfused, "gap = ", "memory")] == ["heap"]


def test_other_exports_still_widen_an_exports_types():
    source = """
        class Box:
            def __init__(self):
                self.value = 0
        def peek(box):
            value = box.value
            return value
        def spoil(box):
            box.value = 0.5
    """
    exports = {"Box": {"kind": "class", "signature": "()"}, "peek": "(Box)", "spoil": "(Box)"}
    [peek] = explained(project(source, exports), "peek")
    assert "float" in notes_on(peek, "value = ", "types")[0]["types"]["value"]


def test_text(folder):
    plain = pycc("explain", "total", cwd=folder)
    assert (plain.returncode, plain.stderr) == (0, "")
    assert plain.stdout.startswith(f"kernels.total({V}) -> f8\n  1 loop not vectorised\n")
    assert re.search(r"55 \|     for i in range.*\n.*types .*\n.*loop +not vector", plain.stdout)
    coloured = pycc("explain", "total", "-v", "--color", "always", cwd=folder).stdout
    assert "\x1b[" in coloured
    assert ["cannot prove it is safe" in it for it in (plain.stdout, coloured)] == [False, True]
    assert not list(folder.glob(".pycc")) + list(folder.glob("*.so"))


def test_errors(folder):
    misspelt = pycc("explain", "totl", cwd=folder)
    assert (misspelt.returncode, misspelt.stdout) == (1, "")
    assert "did you mean `total`?" in misspelt.stderr
    broken = project("def f(x): return eval(x)", {"f": "(f8)"})
    assert pycc("explain", "--html", "page.html", cwd=broken).returncode == 1
    assert not (broken / "page.html").exists()


def test_a_page_replaces_only_a_page(folder):
    for _ in range(2):
        assert pycc("explain", "total", "--html", "new/page.html", cwd=folder).returncode == 0
    refused = pycc("explain", "total", "--html", "source.py", cwd=folder)
    assert (refused.returncode, "is in the way" in refused.stderr) == (1, True)
    assert (folder / "source.py").read_text() == KERNELS.read_text()


class Page(HTMLParser):
    """Its start tags, and the text of its source lines, scripts and listings."""

    def __init__(self, folder, *arguments):
        super().__init__()
        self.tags, self.open, self.texts = [], None, {"code": [], "script": [], "pre": []}
        done = pycc("explain", "--html", "page.html", *arguments, cwd=folder)
        assert (done.returncode, done.stdout) == (0, ""), done.stderr
        self.feed((folder / "page.html").read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))
        if tag in ("script", "pre") or ("class", "source") in attrs:
            self.open = tag
            self.texts[tag].append("")

    def handle_endtag(self, tag):
        if tag == self.open:
            self.open = None
        elif self.open == "pre":
            self.handle_data("\n")

    def handle_data(self, data):
        if self.open:
            self.texts[self.open][-1] += data


def test_the_listings_are_those_of_a_build():
    exports = {name: EXPORTS[name] for name in ("memory", "checks")}
    folder = project(KERNELS, exports, files=SIBLING, name="listed", cpu=CPU)
    listings = Page(folder).texts["pre"]
    own, llvm, assembly = ("".join(listings[start::3]) for start in range(3))

    def code(text):
        """Without metadata, and the numbers of labels."""
        text = re.sub(r", ![\w.]+ !\d+|!\d+|(?<=\.L)([A-Z]+)\d+_\d+", "", text)
        return [line for line in text.splitlines() if line.startswith(("  ", "\t"))]

    assert code(own) == code(pycc("check", "--print-ir", cwd=folder).stdout)
    assert code(llvm) == code(pycc("check", "--print-ir=llvm", cwd=folder).stdout)
    assert f"<{DOUBLES} x double>" in llvm

    def instructions(text):
        return "\n".join(re.findall(r"^\t([a-z]\w*)", text, re.MULTILINE))

    assert pycc("build", "--emit", "asm", cwd=folder).returncode == 0
    built = instructions((folder / "build/listed.s").read_text())
    assert len(instructions(assembly)) > 1000
    assert all(instructions(it) in built for it in listings[2::3])


HOSTILE = '''\
def größe(a, 名前):
\t"""</script><script>alert(1)</script>

\t<img src=x onerror='alert("é")'> {{ 7 * 7 }} &amp; \x1b[2J \u202e"""
\tfor i in range(len(a)):  # --><b>😀</b>
\t\ta[i] += len("😀`</code><u>") + a[名前 * i * i]
'''


def test_source_text_stays_text():
    files = {'x"<i>.py': HOSTILE.replace("\n", "\r\n")}
    exports = {"f": {"function": "größe", "signature": f"({V}, i8)"}}
    folder = project("", exports, files=files)
    manifest = folder / "pycc.toml"
    manifest.write_text(manifest.read_text().replace('"source.py"', """'x"<i>.py'"""))
    page = Page(folder)
    shown = HOSTILE.expandtabs(4).replace("\x1b", "\\u001b").replace("\u202e", "\\u202e")
    assert page.texts["code"] == shown.splitlines()
    assert not {tag for tag, _ in page.tags} & {"img", "b", "u", "i"}
    [script] = page.texts["script"]
    assert "alert" not in script
    links = [attrs[name] for _, attrs in page.tags for name in ("src", "href") if name in attrs]
    assert links == ["data:,"]

    # A note marks its expression by offsets in UTF-16.
    line = page.texts["code"][-1].encode("utf-16-le")
    places = " ".join(attrs.get("data-places", "") for _, attrs in page.tags)
    spans = re.findall(r"-6:(\d+):(\d+)", places)
    assert "a[名前 * i * i]" in {
        line[2 * int(a) : 2 * int(b)].decode("utf-16-le") for a, b in spans
    }

    text = pycc("explain", cwd=folder).stdout
    assert "\x1b" not in text
    assert all(line in text for line in shown.splitlines())
