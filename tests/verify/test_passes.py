"""Showing the IR around a pass, and switching one off."""

import re

import numpy as np
import pytest
from harness import Module, project, pycc

SOURCE = """
import numpy as np

def doubled(a):
    return a * 2

def f(a, n):
    a[1:] += doubled(a[:-1]) + 1
    total = 0.0
    for i in range(n):
        total += a[i] * np.sort(a[:3] + i)[0]
    return total
"""
EXPORTS = {"f": "f8(f8[::1], i8)"}


@pytest.fixture(scope="module")
def folder():
    return project(SOURCE, EXPORTS)


def sections(folder, *flags):
    done = pycc("check", *flags, cwd=folder)
    assert done.returncode == 0, done.stderr
    parts = re.split(r"^== (.*)\n", done.stdout, flags=re.MULTILINE)
    return list(zip(parts[1::2], parts[2::2], strict=True))


def test_the_ir_before_and_after_a_pass(folder):
    [(first, before), (second, after)] = sections(folder, "--print-ir=make-loops")
    assert (first, second) == ("f.0, before make-loops", "f.0, after make-loops")
    assert " = map " in before
    assert " = map " not in after
    assert (second, after) in sections(folder, "--print-ir=passes")


def test_a_skipped_pass_does_not_run(folder):
    def titles(*flags):
        return {title for title, _ in sections(folder, "--print-ir=passes", *flags)}

    skipped = {"f.0, after fuse", "f.0, after inline"}
    assert skipped <= titles()
    assert not skipped & titles("--skip-pass", "fuse,inline")


def test_no_result_depends_on_a_pass_that_can_be_skipped(folder):
    complaint = pycc("build", "--skip-pass", "?", cwd=folder).stderr
    optional = re.search(r"possible values: (.*)\]", complaint)[1].split(", ")
    assert {"fuse", "remove-checks"} <= set(optional)
    for skipped in [*optional, ",".join(optional)]:
        own = project(SOURCE, EXPORTS)
        done = pycc("build", "--skip-pass", skipped, cwd=own)
        assert done.returncode == 0, done.stderr
        Module(own).check_all("f", [(np.linspace(1, -1, 9), n) for n in (0, 9, 10)])


@pytest.mark.parametrize("flag", ["--skip-pass", "--print-ir"])
def test_a_misspelt_pass_gets_a_suggestion(folder, flag):
    done = pycc("check", f"{flag}=remove-cheks", cwd=folder)
    assert done.returncode == 2
    assert "a similar value exists: 'remove-checks'" in done.stderr


@pytest.mark.parametrize("name", ["simplify", "make-loops", "add-polls", "count-references"])
def test_a_pass_that_lowering_needs_cannot_be_skipped(folder, name):
    done = pycc("build", "--skip-pass", name, cwd=folder)
    assert done.returncode == 2
    assert "this pass cannot be skipped: " in done.stderr
