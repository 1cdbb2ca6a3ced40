"""Writes docs/functions.md from the prelude's `__all__` lists and signatures.

The prelude runs only in the compiler, so this reads its source and does not import it.
"""

import ast
import copy
import functools
import textwrap
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

REPOSITORY = Path(__file__).parents[1]
PRELUDE = REPOSITORY / "src/prelude"
PAGE = REPOSITORY / "docs/functions.md"
NUMBA_FUNCTIONS = REPOSITORY / "scripts/numba_functions.txt"  # from numba_functions.py

INTRODUCTION = """\
# Supported functions

<!-- Generated from src/prelude by scripts/function_table.py. -->

Compiled code can use these names, with these parameters, as well as `bool`, `int`, `float`,
`complex`, `str`, `bytes`, `range`, `slice`, `tuple` and the exception classes. Any other name or
keyword is a build error. Names that take the same parameters share a row. A default of `...` stands for an omitted
argument.
"""


class Namespace(NamedTuple):
    title: str
    module: str
    prefix: str  # What a user writes before a name. Just "." for the members of a value.
    cls: str = ""  # The class of those members, or of the object whose methods the functions are.


NAMESPACES = [
    Namespace("Builtins", "builtins", ""),
    Namespace("Members of numbers", "scalar", "."),
    Namespace("Members of tuples and lists", "tuple", "."),
    Namespace("Members of `str`", "str", "."),
    Namespace("Members of `bytes`", "bytes", "."),
    Namespace("Members of arrays", "ndarray", "."),
    Namespace("`numpy`", "numpy", "np."),
    Namespace("`numpy.fft`", "numpy/fft", "np.fft."),
    Namespace("`numpy.lib.stride_tricks`", "numpy/lib/stride_tricks", "np.lib.stride_tricks."),
    Namespace("`numpy.linalg`", "numpy/linalg", "np.linalg."),
    *(
        Namespace(
            f"`numpy.polynomial.{name}`", f"numpy/polynomial/{name}", f"np.polynomial.{name}."
        )
        for name in ("chebyshev", "legendre", "polynomial", "polyutils")
    ),
    Namespace("`numpy.random`", "numpy/random", "np.random.", "RandomState"),
    *(
        Namespace(f"Members of `np.random.{cls}`", "numpy/random", ".", cls)
        for cls in ("RandomState", "Generator", "SeedSequence")
    ),
    Namespace("Members of `np.random.PCG64` and `MT19937`", "numpy/random", ".", "PCG64"),
    Namespace("`math`", "math", "math."),
    Namespace("`cmath`", "cmath", "cmath."),
    Namespace("`operator`", "operator", "operator."),
    *(
        Namespace(f"`{name}`", name, f"{name}.")
        for name in ("bisect", "collections", "copy", "functools", "heapq", "itertools")
    ),
    Namespace("`random`, and members of `random.Random`", "random", "random.", "Random"),
    Namespace("`scipy.special`", "scipy/special", "special."),
    *(Namespace(f"`{name}`", name, f"{name}.") for name in ("logging", "time", "warnings")),
    Namespace("`string`", "string", "string."),
    Namespace("`sys`", "sys", "sys."),
]


class Definition(NamedTuple):
    """A function, a class or an expression, and the file in which its own names are looked up."""

    node: ast.FunctionDef | ast.ClassDef | ast.expr
    file: Path


def module_file(stem: Path) -> Path:
    return stem / "__init__.py" if stem.is_dir() else stem.with_suffix(".py")


@functools.cache
def statements(file: Path) -> list[ast.stmt]:
    return ast.parse(file.read_text()).body if file.exists() else []


def imported_file(file: Path, statement: ast.ImportFrom) -> Path:
    package = file.parents[statement.level - 1]
    return module_file(package.joinpath(*(statement.module or "").split(".")))


def assigns(statement: ast.Assign, name: str) -> bool:
    return any(isinstance(target, ast.Name) and target.id == name for target in statement.targets)


def public_names(file: Path) -> list[str]:
    names: list[str] = []
    for statement in statements(file):
        match statement:
            case ast.Assign(value=value) if assigns(statement, "__all__"):
                names += ast.literal_eval(value)
            case ast.ImportFrom(names=[ast.alias(name="*")]):
                names += public_names(imported_file(file, statement))
    return names


def look_up(file: Path, name: str) -> Definition | Path | None:
    """What a name means at the top of a file: a definition, a module, or else an intrinsic."""
    for statement in statements(file):
        match statement:
            case ast.FunctionDef() | ast.ClassDef() if statement.name == name:
                return Definition(statement, file)
            case ast.Assign(value=value) if assigns(statement, name):
                return meaning(file, value)
            case ast.ImportFrom(level=level, names=aliases) if level > 0:
                source = imported_file(file, statement)
                for alias in aliases:
                    if alias.name == "*" and name in public_names(source):
                        return look_up(source, name)
                    if (alias.asname or alias.name) == name:
                        return member(source, alias.name)
    return None


def member(module: Path, name: str) -> Definition | Path | None:
    submodule = module_file(module.parent / name)
    if module.name == "__init__.py" and submodule.exists():
        return submodule
    return look_up(module, name)


def meaning(file: Path, expression: ast.expr) -> Definition | Path | None:
    match expression:
        case ast.Name(id=name):
            return look_up(file, name)
        case ast.Attribute(value=value, attr=name):
            if isinstance(module := meaning(file, value), Path):
                return member(module, name)
    return Definition(expression, file)


def methods(cls: Definition | Path | None) -> dict[str, Definition]:
    """Those that a class defines or inherits."""
    if not isinstance(cls, Definition) or not isinstance(cls.node, ast.ClassDef):
        return {}
    found: dict[str, Definition] = {}
    for base in cls.node.bases:
        found |= methods(meaning(cls.file, base))
    for statement in cls.node.body:
        match statement:
            case ast.FunctionDef(name=name):
                found[name] = Definition(statement, cls.file)
            case ast.Assign([ast.Name(alias)], ast.Name(name)) if name in found:
                found[alias] = found[name]
    return found


def methods_in(namespace: Namespace) -> dict[str, Definition]:
    return methods(member(module_file(PRELUDE / namespace.module), namespace.cls))


def record_functions(
    definition: Definition, inner: Sequence[ast.stmt] = ()
) -> dict[str, ast.FunctionDef]:
    """The functions in the fields of a `record(...)`, or of the one that a call returns."""
    call, file = definition
    if isinstance(call, ast.Call):
        match meaning(file, call.func):
            case Definition(ast.FunctionDef(body=[*body, ast.Return(ast.Call() as made)]), home):
                return record_functions(Definition(made, home), body)
    if not isinstance(call, ast.Call) or ast.unparse(call.func) != "record":
        return {}
    known = {f.name: f for f in [*statements(file), *inner] if isinstance(f, ast.FunctionDef)}
    fields = {keyword.arg: ast.unparse(keyword.value) for keyword in call.keywords if keyword.arg}
    return {field: known[value] for field, value in fields.items() if value in known}


def parameters(function: ast.FunctionDef, is_method: bool = False) -> str:
    arguments = copy.deepcopy(function.args)
    for node in ast.walk(arguments):
        if isinstance(node, ast.arg):
            node.annotation = None
    if is_method:
        del (arguments.posonlyargs or arguments.args)[0]
    return f"({ast.unparse(arguments)})"


def usage(found: Definition | Path | None, is_member: bool) -> str:
    """The second column of a row."""
    match found:
        case Path():
            return "module"
        case Definition(ast.FunctionDef() as function, _):
            if {"attribute", "property"} & set(map(ast.unparse, function.decorator_list)):
                return "attribute"
            return f"`{parameters(function, is_member)}`"
        case Definition(ast.ClassDef(), _) if "__new__" in methods(found):
            return usage(methods(found)["__new__"], True)
        case Definition(ast.Call(keywords=[ast.keyword(arg="__getitem__")]), _):
            return "`[index]`"
        case Definition() if functions := record_functions(found):
            names = {field: "" if field == "__call__" else f".{field}" for field in functions}
            return "<br>".join(f"`{names[f]}{parameters(functions[f])}`" for f in functions)
    return "constant, class or object"


def names_in(namespace: Namespace) -> list[str]:
    names = public_names(module_file(PRELUDE / namespace.module))
    if namespace.cls and namespace.prefix == ".":
        names = [name for name in methods_in(namespace) if not name.startswith("_")]
    return sorted(names, key=str.lower)


def usage_of(namespace: Namespace, name: str) -> str:
    if namespace.cls and namespace.prefix == ".":
        return usage(methods_in(namespace)[name], True)
    match found := member(module_file(PRELUDE / namespace.module), name):
        case Definition(ast.Attribute(attr=method), _) if namespace.cls:
            return usage(methods_in(namespace)[method], True)
    return usage(found, namespace.prefix == ".")


def section(namespace: Namespace) -> str:
    rows = defaultdict(list)
    for name in names_in(namespace):
        rows[usage_of(namespace, name)].append(f"`{name}`")
    lines = [f"| {', '.join(names)} | {text} |\n" for text, names in rows.items()]
    return f"## {namespace.title}\n\n| name | parameters |\n|---|---|\n{''.join(lines)}"


def numpy_functions() -> set[str]:
    return {
        namespace.prefix + name
        for namespace in NAMESPACES
        if namespace.prefix.startswith("np.")
        for name in names_in(namespace)
        if name[0].islower() and "(" in usage_of(namespace, name)
    }


def coverage() -> str:
    numba, *theirs = NUMBA_FUNCTIONS.read_text().splitlines()
    ours = numpy_functions()
    missing = [f"`{name}`" for name in theirs if name not in ours]
    shared = len(theirs) - len(missing)
    text = (
        f"There are {len(ours)} NumPy functions, not counting methods and classes. They include "
        f"{shared} of the {len(theirs)} that {numba} supports ({shared / len(theirs):.1%}). "
        f"They lack {', '.join(missing)}."
    )
    return textwrap.fill(text, 100) + "\n"


def page() -> str:
    return "\n".join([INTRODUCTION, coverage(), *map(section, NAMESPACES)])


if __name__ == "__main__":
    PAGE.write_text(page())
