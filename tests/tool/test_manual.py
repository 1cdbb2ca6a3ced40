"""The README and the tutorial, followed as a reader would, and the links of every page."""

import doctest
import os
import re
import subprocess
import sys

import pytest
from harness import PYCC, REPOSITORY

PAGES = [REPOSITORY / "README.md", *sorted((REPOSITORY / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```", re.DOTALL | re.MULTILINE)


def follow(page, folder, env):
    """Saves each block that starts with a file's name, and runs each command after a `$`."""
    for language, block in BLOCK.findall((REPOSITORY / page).read_text()):
        if named := re.match(r"(?:#|//) (\w+\.\w+)(, continued)?\n", block):
            with open(folder / named[1], "a" if named[2] else "w") as file:
                file.write(block[named.end() :] if named[2] else block)
        for step in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:] * (language == "console"):
            command, _, shown = step.partition("\n")
            done = subprocess.run(
                ["bash", "-c", f"exec 2>&1; {command}"],
                cwd=folder,
                env=env,
                stdout=subprocess.PIPE,
                text=True,
                check=False,
            )
            printed = done.stdout.rstrip() + "\n" * bool(done.stdout)
            assert doctest.OutputChecker().check_output(shown, printed, doctest.ELLIPSIS), printed
            assert (done.returncode != 0) == ("rror: " in shown), command
            yield command


@pytest.mark.parametrize(("page", "commands"), [("README.md", 2), ("docs/tutorial.md", 16)])
def test_a_page_does_what_it_says(page, commands, tmp_path, offline, wheel):
    for name in "bin", "project":
        (tmp_path / name).mkdir()
    (tmp_path / "bin/pycc").symlink_to(PYCC)
    (tmp_path / "wheels").symlink_to(wheel.parent)
    path = f"{tmp_path / 'bin'}:{os.path.dirname(sys.executable)}:{os.environ['PATH']}"
    env = offline | {"PATH": path, "HOME": str(tmp_path), "PIP_DISABLE_PIP_VERSION_CHECK": "1"}
    assert len(list(follow(page, tmp_path / "project", env))) == commands


def anchors(page):
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", page.read_text()), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"(?<!\[)`[^`\n]*`(?!\])", "", BLOCK.sub("", page.read_text()))
    for file, anchor in re.findall(r"\]\((?!http)([\w./-]*)#?([\w-]*)\)", prose):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"


def test_the_readme_lists_every_page():
    listed = set(re.findall(r"^\| \[.*\]\(docs/(.*?)\)", PAGES[0].read_text(), re.MULTILINE))
    assert listed == {page.name for page in PAGES[1:]}
