"""Building C libraries in every form, and linking programs with them."""

import shutil
from functools import cache
from pathlib import Path

from harness import project, pycc, run

FORMS = ["shared", "static", "object", "bitcode", "llvm-ir", "asm"]
SYSTEM = ["-lm", "-lpthread", "-ldl"]


def built(source, exports, *arguments, env=None, **options):
    """The build folder of a new project."""
    folder = project(source, exports, **options)
    done = pycc("build", *arguments, cwd=folder, env=env)
    assert done.returncode == 0, done.stderr
    return folder / "build"


@cache
def llvm(tool):
    config = shutil.which("llvm-config-22") or "llvm-config"
    return Path(run(config, "--bindir").strip()) / tool


def inputs(build, name, form, scratch):
    """The arguments that link a library, as docs/linking.md gives them."""
    runtime = build / f"{name}.runtime.o"
    match form:
        case "shared":
            return [f"-L{build}", f"-l{name}", f"-Wl,-rpath,{build}"]
        case "static":
            return [build / f"lib{name}.a"]
        case "object":
            return [build / f"{name}.o"]
        case "asm":
            return [build / f"{name}.s", runtime]
        case "llvm-ir":
            code = build / f"{name}.ll"
        case "bitcode":
            # Link-time optimisation would do the same to it.
            code = scratch / f"{name}.optimised.bc"
            run(llvm("opt"), "-O3", build / f"{name}.bc", "-o", code)
    made = scratch / f"{name}.{form}.o"
    run(llvm("llc"), "-filetype=obj", "-relocation-model=pic", code, "-o", made)
    return [made, runtime]


def program(source, libraries, form, scratch, *flags):
    """Link C source with libraries, each given as its name and its build folder."""
    main, made = scratch / "main.c", scratch / "main"
    main.write_text(source)
    includes = [f"-I{build}" for build in libraries.values()]
    linked = [it for name, build in libraries.items() for it in inputs(build, name, form, scratch)]
    run("cc", main, *includes, *linked, *SYSTEM, *flags, "-o", made)
    return made
