"""What a build script exports, in the terms of a manifest. src/init/script.rs is the other end."""

import ast
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

from .. import _cc
from .channel import Channel, Failure
from .numba_objects import options_of
from .rehearsal import PREFIX, Rehearsal
from .sources import SourceLoader, dotted, import_name, package_root, run_as_script
from .spelling import Unspellable, assignments, key, module_options, signature_text
from .texts import nested

DEFINITIONS = ast.FunctionDef, ast.ClassDef


class Module:
    """The part of the manifest for one `CC`."""

    def __init__(self, cc: _cc.CC, use: str, script: ModuleType, folder: Path) -> None:
        self.cc, self.use, self.script, self.folder = cc, use, script, folder
        self.exports = list(cc._exported_functions.values())
        self.remarks: list[str] = []
        self.names = {it.symbol: self.name_of(it) for it in self.exports}
        named = [it.function for it in self.exports if self.names[it.symbol]]
        homes = {Path(function.__code__.co_filename) for function in named}
        is_plain = len(homes) == 1 and all(self.names.values())
        self.source = homes.pop() if is_plain else Path(str(script.__file__))

    def described(self) -> dict[str, Any]:
        return {
            "name": self.import_name(),
            "source": os.path.relpath(self.source, self.folder),
            "options": assignments(module_options(self.cc)),
            "exports": [self.export(it) for it in self.exports],
            "remarks": self.remarks,
        }

    def import_name(self) -> str:
        cc = self.cc
        if self.use == "extension":
            return ".".join([*cc._source_module.split(".")[:-1], cc.name])
        output = Path(os.path.abspath(os.path.join(cc.output_dir, cc.output_file)))
        root = package_root(output)
        name = dotted(output.with_name(cc.name), root)
        if root != self.folder and not ("." in name and self.source.is_relative_to(root)):
            shown = os.path.relpath(root, self.folder)
            self.remarks.append(f"to put `{name}` where the script does, pass `--out-dir {shown}`")
        return name

    def name_of(self, export: _cc.Export) -> str | None:
        """The global by which the source has the function, as the script compiles it."""
        if not isinstance(function := export.function, FunctionType):
            return None
        namespace, file = function.__globals__, function.__code__.co_filename
        if namespace.get("__file__") != file or not Path(file).is_relative_to(self.folder):
            return None
        if namespace is vars(self.script) and needs_main(function):
            return None
        names = [name for name, it in namespace.items() if is_same(it, export)]
        return function.__name__ if function.__name__ in names else next(iter(names), None)

    def export(self, export: _cc.Export) -> dict[str, Any]:
        place = f"{os.path.relpath(export.call.code.co_filename, self.folder)}:{export.call.line}"
        function, home = f"{PREFIX}{self.cc.name}.{export.symbol}", vars(self.script)
        if name := self.names[export.symbol]:
            home, path = export.function.__globals__, Path(export.function.__code__.co_filename)
            function = name if path == self.source else f"{import_name(path)}:{name}"
        found = {"key": key(export.symbol), "place": place, "obstacle": None}
        try:
            signature = signature_text(export.signature, lambda it: global_for(it, home))
        except Unspellable as error:
            return found | {"value": '""', "obstacle": str(error)}
        table = {"function": function} if function != export.symbol else {}
        entries = assignments({**table, "signature": signature, **export.call.options})
        value = f"{{ {', '.join(entries)} }}" if len(entries) > 1 else entries[0].partition("= ")[2]
        return found | {"value": value}


def needs_main(function: FunctionType) -> bool:
    """Whether a function of the script may be another, or see other globals, if that is imported."""
    tree = ast.parse(Path(function.__code__.co_filename).read_bytes())
    blocks = [it for it in tree.body if isinstance(it, ast.If) and "__name__" in ast.dump(it.test)]
    inside = [node for block in blocks for node in ast.walk(block)]
    stores = [it for it in inside if isinstance(getattr(it, "ctx", None), ast.Store)]
    changed = names_in(stores) | {it.name for it in inside if isinstance(it, DEFINITIONS)}
    changed |= {name for it in ast.walk(tree) if isinstance(it, ast.Global) for name in it.names}
    return function.__code__.co_name in changed or not changed.isdisjoint(globals_read(function))


def globals_read(function: FunctionType) -> set[str]:
    """Also by the functions of its module that it names."""
    namespace, found, pending = function.__globals__, set[str](), [function]
    while pending:
        names = {name for code in nested(pending.pop().__code__) for name in code.co_names}
        values = [_cc.unwrapped(namespace[it]) for it in names - found if it in namespace]
        pending += [it for it in values if getattr(it, "__globals__", None) is namespace]
        found |= names
    return found & namespace.keys()


def names_in(nodes: list[ast.AST]) -> set[str]:
    return {it.id for node in nodes for it in ast.walk(node) if isinstance(it, ast.Name)}


def is_same(value: Any, export: _cc.Export) -> bool:
    """A manifest heeds a decorator's options and signatures, which `CC.export` passes over."""
    if value is export.function or _cc.unwrapped(value) is not export.function:
        return value is export.function
    if options_of(value.targetoptions).keys() - {"nogil"} or value.locals:
        return False
    if value._can_compile:
        return True
    args, result = sys.modules["numba.core.sigutils"].normalize_signature(export.signature)
    return any((it.args, it.return_type) == (args, result) for it in value.nopython_signatures)


def global_for(meant: Any, namespace: dict[str, Any]) -> str:
    for name, value in namespace.items():
        if value is meant or (type(value) is type(meant) and value == meant):
            return name
    raise Unspellable(f"no global beside the function is `{getattr(meant, '__name__', meant)}`")


def modules(path: Path, folder: Path) -> Iterator[Module]:
    sys.path[1:1] = [str(path.parent), str(package_root(path))]
    sys.argv[:] = [str(path)]
    rehearsal = Rehearsal()
    try:
        script = run_as_script(path, SourceLoader("__main__", str(path)), rehearsal)
    except (Exception, SystemExit) as error:
        raise Failure(f"running {path.name} raised an exception") from error
    if _cc.export_registry:
        legacy = _cc.CC(f"{path.stem}_fast" if path.stem.isidentifier() else "fast", script)
        legacy._exported_functions = {it.symbol: it for it in _cc.export_registry}
        legacy.compile()
    built = [it for it in rehearsal.uses if it[0] != "made"] or rehearsal.uses
    for use, cc in {cc.name: (use, cc) for use, cc in built if cc._exported_functions}.values():
        yield Module(cc, use, script, folder)


def main() -> None:
    channel = Channel.standard()
    plan = channel.receive()
    path, folder = Path(plan["script"]), Path(plan["folder"])
    try:
        channel.send("survey", modules=[it.described() for it in modules(path, folder)])
    except Failure as failure:
        failure.send(channel)
