"""pkg-config, CMake, SciPy, and the environment variables that choose the user's tools."""

import ctypes
import math
import shlex
import shutil

import pytest
from harness import project, pycc, run
from outputs.libraries import built
from scipy import LowLevelCallable, integrate

SOURCE = """
    import math

    def wave(x):
        return math.sin(x) / x
"""
EXPORTS = {"wave": "f8(f8)"}
MAIN = r"""
    #include <stdio.h>
    #include "both.h"
    #include "fixed.h"
    int main(void) { printf("%.12g %.12g", both_wave(1e7), fixed_wave(2)); }
"""
EXPECTED = f"{math.sin(1e7) / 1e7:.12g} {math.sin(2) / 2:.12g}"


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """Two libraries, away from where they were built."""
    folder = tmp_path_factory.mktemp("installed") / "a b"
    for options in [
        {"name": "both", "emit": ["shared", "static"], "version": "1.4.2"},
        {"name": "fixed", "emit": ["static"]},
    ]:
        build = built(SOURCE, EXPORTS, c_abi="plain", **options)
        shutil.copytree(build, folder, dirs_exist_ok=True)
        shutil.rmtree(build)
    return folder


def dynamic_section(path):
    return run("readelf", "-d", path, env={"LC_ALL": "C"})


@pytest.mark.parametrize("static", [[], ["--static"]])
def test_pkg_config_gives_the_flags(installed, tmp_path, static):
    (tmp_path / "main.c").write_text(MAIN)
    env = {"PKG_CONFIG_PATH": installed, "LD_LIBRARY_PATH": installed}
    flags = run("pkg-config", "--cflags", "--libs", *static, "both >= 1.4", "fixed", env=env)
    run("cc", "main.c", *shlex.split(flags), *static, cwd=tmp_path)
    assert run(tmp_path / "a.out", env=env) == EXPECTED
    assert ("[libboth.so]" in dynamic_section(tmp_path / "a.out")) != bool(static)


def test_a_cmake_project_finds_and_links_them(installed, tmp_path):
    (tmp_path / "main.c").write_text(MAIN)
    (tmp_path / "CMakeLists.txt").write_text("""
        cmake_minimum_required(VERSION 3.19)
        project(user C)
        find_package(both 1.2 REQUIRED)
        find_package(both 1.4.2 EXACT REQUIRED)
        find_package(both 0.5...1.4.2 REQUIRED)
        find_package(fixed REQUIRED)
        add_executable(dynamic main.c)
        target_link_libraries(dynamic PRIVATE both::both fixed::fixed)
        add_executable(static main.c)
        target_link_libraries(static PRIVATE both::both_static fixed::fixed_static)
        foreach(wrong 0.9 1.5 2 1...<1.4.2 "1.4;EXACT")
          find_package(both ${wrong} QUIET)
          if(both_FOUND)
            message(FATAL_ERROR "1.4.2 was taken for ${wrong}")
          endif()
        endforeach()
    """)
    run("cmake", "-B", "out", f"-DCMAKE_PREFIX_PATH={installed}", cwd=tmp_path)
    run("cmake", "--build", "out", cwd=tmp_path)
    assert run(tmp_path / "out/dynamic") == run(tmp_path / "out/static") == EXPECTED
    assert "[libboth.so]" in dynamic_section(tmp_path / "out/dynamic")
    assert "libboth" not in dynamic_section(tmp_path / "out/static")


def test_scipy_integrates_a_plain_function(installed):
    library = ctypes.CDLL(installed / "libboth.so")
    library.both_wave.argtypes, library.both_wave.restype = [ctypes.c_double], ctypes.c_double
    compiled, _ = integrate.quad(LowLevelCallable(library.both_wave), 1, 9)
    assert compiled == pytest.approx(integrate.quad(lambda x: math.sin(x) / x, 1, 9)[0], rel=1e-14)

    library.both_last_error.restype = ctypes.c_char_p
    assert math.isnan(library.both_wave(0))
    assert library.both_last_error().startswith(b"source.py:5: in wave: ZeroDivisionError")


def test_ldflags_reach_each_shared_object_and_overrule_pycc():
    emit = ["extension", "shared", "static"]
    build = built(SOURCE, EXPORTS, name="geo", emit=emit)
    assert "soname: [libgeo.so]" in dynamic_section(build / "libgeo.so")
    archive = (build / "libgeo.a").read_bytes()

    flags = "-Wl,-soname,libgeo.so.1 '-Wl,-rpath,$ORIGIN/a b'"
    assert pycc("build", cwd=build.parent, env={"LDFLAGS": flags}).returncode == 0
    assert "soname: [libgeo.so.1]" in dynamic_section(build / "libgeo.so")
    assert "[$ORIGIN/a b]" in dynamic_section(build.parent / "geo.abi3.so")
    assert (build / "libgeo.a").read_bytes() == archive


def test_the_named_tools_run_with_their_arguments(tmp_path):
    noting = tmp_path / "noting"
    noting.write_text(f'#!/bin/sh\necho "$1" >> {tmp_path}/log\nexec "$@"\n')
    noting.chmod(0o755)
    tools = {"CC": "cc", "AR": "ar", "OBJCOPY": "objcopy"}
    env = {variable: f"{noting} {tool}" for variable, tool in tools.items()}
    build = built(SOURCE, EXPORTS, name="geo", emit=["static"], env=env)
    assert set((tmp_path / "log").read_text().split()) >= set(tools.values())
    assert "geo_wave" in run("nm", build / "libgeo.a")


@pytest.mark.parametrize(
    ("env", "said"),
    [
        ({"LDFLAGS": "-Wl,--no-such-flag"}, "LDFLAGS is `-Wl,--no-such-flag`"),
        ({"LDFLAGS": "'-s"}, "LDFLAGS ends inside a quotation"),
        ({"AR": "/no/such/ar"}, "cannot run the archiver `/no/such/ar`"),
        ({"OBJCOPY": "true"}, "it wrote nothing"),
    ],
)
def test_a_broken_tool_is_named_and_nothing_is_written(env, said):
    folder = project(SOURCE, EXPORTS, emit=["shared", "static"])
    done = pycc("build", cwd=folder, env=env)
    assert done.returncode == 1 and said in done.stderr
    assert not (folder / "build").exists()
