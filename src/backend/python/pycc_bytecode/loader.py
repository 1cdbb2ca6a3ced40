"""The code of a bytecode module. The assembler adds a call of its one function."""


def _pycc_load(contents: bytes) -> None:
    import marshal
    import sys
    import types

    runtime, program = marshal.loads(contents)
    # Relative imports look in sys.modules, so the runtime is there while it loads.
    package = f"pycc_bytecode_{id(program)}"
    modules = {package: types.ModuleType(package)}
    try:
        for name, code in runtime.items():
            module = modules[f"{package}.{name}"] = types.ModuleType(f"{package}.{name}")
            module.__package__ = package
            setattr(modules[package], name, module)
            sys.modules.update(modules)
            exec(code, vars(module))  # noqa: S102
    finally:
        for name in modules:
            sys.modules.pop(name, None)
    own = globals()
    del own["_pycc_load"]
    modules[f"{package}.exports"].populate(own, program)
