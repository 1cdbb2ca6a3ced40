"""Ordinary mistakes, each made in the README's example, and what puts them right."""

import textwrap

import pytest
from harness import pycc

BODY = "return np.sqrt(((a - b) ** 2).mean())"
SIGNATURE = "f8(f8[:], f8[:])"
MANIFEST = f"""\
[[module]]
name = "fast"
source = "kernels.py"

[module.exports]
rms = "{SIGNATURE}"
"""


def complaint(folder, *arguments, body=BODY, top="import numpy as np", manifest=MANIFEST):
    (folder / "kernels.py").write_text(f"{top}\ndef rms(a, b):\n{textwrap.indent(body, '    ')}\n")
    (folder / "kernels.ipynb").write_text("{}")
    (folder / "pycc.toml").write_text(manifest)
    done = pycc("check", *arguments, cwd=folder)
    assert done.returncode == 1, done.stderr
    return done.stderr


@pytest.mark.parametrize(
    ("right", "wrong", "advice"),
    [
        ("[module.exports]", "[exports]", "under a line `[module.exports]`"),
        ("[module.exports]", "[[module.exports]]", "under a line `[module.exports]`"),
        ("kernels.py", "kernels", "did you mean `kernels.py`?"),
        ("kernels.py", "kernels.ipynb", "move the functions to a .py file"),
        ('"fast"', '"fast.so"', "write `fast`"),
        ("rms =", "parallel = true\nrms =", "a module's options go above it"),
        ("source =", "fast_math = true\nsource =", "did you mean `fast-math`?"),
        (f'"{SIGNATURE}"', SIGNATURE, "text needs quotes"),
        (SIGNATURE, "float(np.ndarray, np.ndarray)", "write `f8[:]`"),
        (SIGNATURE, "f8(array, array)", "an array is written `f8[:]`"),
        (SIGNATURE, "(f8[:], f8[:]) -> f8", "write `f8(f8[:], i8)`"),
        (SIGNATURE, "f64(f64[:], f64[:])", "write `f8`, or `float64`"),
        (SIGNATURE, "f8(f8[:][:], f8[:][:])", "`f8[:, :]`"),
        (SIGNATURE, "f8, f8(f8[:], f8[:])", "several results are one tuple"),
        (SIGNATURE, "f8(function, f8[:])", "cannot pass a function"),
        (SIGNATURE, "f8(list[f8], list[f8])", "make it an array with `np.array`"),
    ],
)
def test_in_the_manifest(tmp_path, right, wrong, advice):
    assert advice in complaint(tmp_path, manifest=MANIFEST.replace(right, wrong))


@pytest.mark.parametrize(
    ("body", "advice"),
    [
        ("return math.sqrt(a[0])", "add `import math`"),
        ("return a[a > 0 & b > 0].sum()", "`(a > 0) & (b > 0)`"),
        ("return (a ^ 2).sum()", "a power is written `**`"),
        ("return a[len(a) / 2]", "divide with `//`"),
        ("return np.zeros(len(a) / 2).sum()", "divide with `//`"),
        ("return np.zeros(3, 3).sum()", "a shape is one tuple"),
        ("return np.array(1, 2).sum()", "the items are one list"),
        ("return np.concatenate(a, b).sum()", "pass the arrays as one tuple"),
        ("return np.max(a[0], b[0])", "`np.maximum`"),
        ("a.append(1)", "fill a list"),
        ("return a.size()", "leave out the `()`"),
        ("return a(0)", "square brackets"),
        ("return a.mean", "call it"),
        ("return np.NaN", "write `np.nan`"),
        ("return np.arrange(3)[0]", "did you mean `arange`?"),
        ("return np.ma.masked_invalid(a).mean()", "keep a boolean mask"),
        ("return open('gain.txt')", "read and write files in the Python code"),
        ("r = {'x': a, 'ok': True}\nr['y'] = b", "list every key where the dict is made"),
        ("r = {}\nr['mean'] = a.mean()\nr['rest'] = a", "a display has constant keys"),
        ("return ((1 if a[0] else b) * a).sum()", "np.full(shape, number)"),
    ],
)
def test_in_the_source(tmp_path, body, advice):
    assert advice in complaint(tmp_path, body=body)


@pytest.mark.parametrize(
    ("top", "body", "advice"),
    [
        ("", BODY, "add `import numpy as np`"),
        ("import matplotlib.pyplot as plt", "plt.plot(a)", "in the Python code that calls"),
        ("from tqdm import tqdm", "return sum(tqdm(a))", "loop over the iterable itself"),
        ("from scipy.integrate import quad", "quad(abs, 0, 1)", "export the function that SciPy"),
        ("from scipy import linalg", "return linalg.norm(a)", "`np.linalg` has"),
        ("from scipy.constants import k", "return k", 'globals = "import"'),
        ("import numpy as np\nD = np.loadtxt('d')", "return D[0]", 'globals = "import"'),
    ],
)
def test_in_an_import(tmp_path, top, body, advice):
    said = complaint(tmp_path, top=top, body=body)
    assert advice in said
    assert ("globals" in said) == ("globals" in advice)


@pytest.mark.parametrize("body", ["return np.nested_iters(a)", "return a.base"])
def test_an_unlike_name_is_not_offered(tmp_path, body):
    assert "did you mean" not in complaint(tmp_path, body=body)


def test_a_file_on_the_command_line(tmp_path):
    assert "this command takes no file" in complaint(tmp_path, "kernels.py")


def test_init_cannot_guess_the_types(tmp_path):
    (tmp_path / "k.py").write_text("def f(options) -> tuple:\n    return options.n, 1\n")
    said = pycc("init", "k.py", cwd=tmp_path).stderr
    assert "options.n" in said
    assert "annotate the parameters" in said
