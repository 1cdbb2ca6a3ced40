"""What pycc gives to editors and shells: the manifest's schema, and completions."""

import json
import re
import subprocess
import tomllib

import jsonschema
import pytest
from harness import REPOSITORY, project, pycc

SOURCE = "def f(x):\n    return x\n"
MODULE = '[[module]]\nname = "m"\nsource = "source.py"\n'
EXPORTS = 'exports = { f = "f8(f8)" }\n'

# Where the schema describes each table, and a manifest with room for a line in that table.
TABLES = {
    "": "LINE\n" + MODULE + EXPORTS,
    "/properties/build": "[build]\nLINE\n" + MODULE + EXPORTS,
    "/definitions/module": MODULE + EXPORTS + "LINE\n",
    "/definitions/export": MODULE + '[module.exports.f]\nsignature = "f8(f8)"\nLINE\n',
}


@pytest.fixture(scope="module")
def schema(tmp_path_factory):
    return json.loads(pycc("schema", cwd=tmp_path_factory.mktemp("empty")).stdout)


def part(schema, pointer):
    found = schema
    for key in pointer.split("/")[1:]:
        found = found[key]
    return found


def choices(schema, value):
    """The words that a value may be, if there is a list of them."""
    if "$ref" in value:
        return choices(schema, part(schema, value["$ref"]))
    return set(value.get("enum", [])).union(*(choices(schema, it) for it in value.get("anyOf", [])))


def complaints(manifest):
    folder = project(SOURCE, {})
    (folder / "pycc.toml").write_text(manifest)
    said = pycc("check", "--message-format", "json", cwd=folder).stderr
    return [json.loads(line) for line in said.splitlines()]


@pytest.mark.parametrize("pointer", TABLES)
def test_the_schema_has_the_keys_and_words_that_pycc_reads(schema, pointer):
    described = part(schema, pointer)["properties"]
    [unknown] = complaints(TABLES[pointer].replace("LINE", "zzzzzz = 0"))
    assert set(described) == set(unknown["help"].removeprefix("the keys here are ").split(", "))
    for key in set(described) - {"module", "name", "source", "exports", "signature"}:
        manifest = TABLES[pointer].replace("LINE", f'{key} = "?"')
        found = complaints(manifest)
        lists = [it["labels"][0]["text"] for it in found if "unknown value" in it["message"]]
        assert choices(schema, described[key]) == set(re.findall("`(.*?)`", "".join(lists))), key
        if any("boolean" in it["rendered"] for it in found):
            assert not jsonschema.Draft7Validator(schema).is_valid(tomllib.loads(manifest)), key


def test_the_examples_suit_the_schema(schema):
    jsonschema.Draft7Validator.check_schema(schema)
    for path in [REPOSITORY / "pycc.toml.example", *REPOSITORY.glob("examples/*/pycc.toml")]:
        jsonschema.validate(tomllib.loads(path.read_text()), schema)


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("pycc wa", "watch"),
        ("pycc build --out", "--out-dir"),
        ("pycc build --emit ext", "extension"),
    ],
)
def test_bash_completes(tmp_path, words, expected):
    script = pycc("completions", "bash", cwd=tmp_path).stdout
    *before, last = words.split()
    script += f"COMP_WORDS=({words}); COMP_CWORD={len(before)}; _pycc pycc {last} {before[-1]}"
    shown = subprocess.check_output(["bash", "-c", script + '; echo "${COMPREPLY[@]}"'], text=True)
    assert shown.split() == [expected]


@pytest.mark.parametrize("shell", ["zsh", "fish"])
def test_other_shells_have_completions(tmp_path, shell):
    assert "out-dir" in pycc("completions", shell, cwd=tmp_path).stdout
