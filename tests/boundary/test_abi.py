"""The runtime is built without headers, so its declarations are checked against them here."""

import ast
import functools
import platform
import re
import subprocess
import time

from harness import REPOSITORY

FFI, NUMPY, UFUNCS = (
    (REPOSITORY / f"runtime/python/src/{name}.rs").read_text()
    for name in ("ffi", "numpy", "ufuncs")
)
EXTENSION = (REPOSITORY / "src/interface/python/extension.rs").read_text()
FLOAT_FLAGS = dict(
    zip(
        ["x86_64", "aarch64"],
        re.findall(r"0x\w+", UFUNCS.partition("const FE_WARNINGS")[2]),
        strict=False,
    )
)

# Every other type is a word.
SIZES = {
    "u8": 1,
    "c_int": 4,
    "PyObject": 16,
    "[usize; 5]": 40,
    "[u8; 127]": 127,
    "[usize; 20]": 160,
}
C_NAMES = {
    "PY_MOD_EXEC": "Py_mod_exec",
    "PY_FILE_INPUT": "Py_file_input",
    "PY_EVAL_INPUT": "Py_eval_input",
    "PYBUF_RECORDS_RO": "PyBUF_RECORDS_RO",
    **{f"PY_TP_{it.upper()}": f"Py_tp_{it}" for it in ("dealloc", "doc", "iter", "methods", "new")},
    "PYUFUNC_NONE": "PyUFunc_None",
    "PYUFUNC_REORDERABLE_NONE": "PyUFunc_ReorderableNone",
    "PYUFUNC_IDENTITY_VALUE": "PyUFunc_IdentityValue",
    "r#type": "type",
    **{name: f"allocator.{name}" for name in ("ctx", "malloc", "calloc", "realloc", "free")},
}
API_NAMES = {
    "GET_NDARRAY_C_VERSION": "PyArray_GetNDArrayCVersion",
    "ARRAY_TYPE": "PyArray_Type",
    "GENERIC_TYPE": "PyGenericArrType_Type",
    "DESCR_FROM_TYPE": "PyArray_DescrFromType",
    "DESCR_FROM_SCALAR": "PyArray_DescrFromScalar",
    "NEW_FROM_DESCR": "PyArray_NewFromDescr",
    "SET_BASE_OBJECT": "PyArray_SetBaseObject",
}


def struct_claims(source):
    for struct, body in re.findall(r"struct (Py\w+) \{(.*?)\n\}", source, re.DOTALL):
        offset = 0
        for field, kind in re.findall(r"^    (?:pub )?([\w#]+): (.*),$", body, re.MULTILINE):
            size = SIZES.get(kind, 8)
            offset += -offset % (1 if "u8;" in kind else min(size, 8))
            if not field.startswith("unused"):
                field = C_NAMES.get(field, field)
                yield f"offsetof({struct}, {field}) == {offset}"
                yield f"sizeof((({struct} *)0)->{field}) == {size}"
            offset += size
        if struct not in ("PyArray_Descr", "PyUFuncObject"):
            yield f"sizeof({struct}) == {offset}"


def constant_claims(source):
    for name, value in re.findall(r"const (\w+): c_int = (-?\w+);", source):
        yield f"{C_NAMES.get(name, name)} == {value.replace('_', '')}"


def function_claims(source):
    """Each is declared in the limited API, with parameters and a result of the same widths."""
    for prototype in re.findall(r"fn (\w+)\(([^)]*)\)(?: -> ([^;]+))?;", source):
        yield prototype_claim(*prototype)
    for name in re.findall(r"static (?:mut )?(\w+):", source):
        yield f"sizeof(&{name})"


def width(kind):
    """As the C++ below gives it: a float's is negative, and that of no result is 0."""
    return {"": 0, "f64": -8, "u32": 4}.get(kind, SIZES.get(kind, 8))


WIDTHS = """
    #include <type_traits>
    template <class T> constexpr int width = std::is_floating_point_v<T> ? -int(sizeof(T)) : int(sizeof(T));
    template <> constexpr int width<void> = 0;
    template <int...> struct Widths;
    template <class R, class... P> Widths<width<R>, width<P>...> *widths(R (*)(P...));
"""


def prototype_claim(name, parameters, result):
    kinds = [result, *(it.rpartition(": ")[2].strip() for it in parameters.split(","))]
    widths = [width(kind) for position, kind in enumerate(kinds) if kind or not position]
    return f"std::is_same_v<decltype(widths({name})), Widths<{str(widths)[1:-1]}> *>"


def table_claims():
    """The prototypes that items of NumPy's tables are cast to."""
    pointer = r'extern "C" fn\(([^)]*)\) -> ([\w<>]+?)'
    casts = [(name, *it) for *it, name in re.findall(rf"item::<{pointer}>\((\w+)\)", NUMPY)]
    casts.append(
        ("NEW_FROM_DESCR", *re.search(rf"NewFromDescr = unsafe {pointer};", NUMPY).groups())
    )
    assert len(casts) == 5
    yield from (prototype_claim(API_NAMES[name], *rest) for name, *rest in casts)
    constructor = re.search(rf"Constructor = unsafe {pointer};", UFUNCS).groups()
    yield prototype_claim("PyUFunc_FromFuncAndDataAndSignatureAndIdentity", *constructor)


def assert_compiles(interpreter, program, claims):
    program += "".join(f"static_assert({claim});\n" for claim in claims)
    includes = [f"-I{folder}" for folder in include_folders(interpreter)]
    command = ["c++", "-std=c++17", "-fsyntax-only", "-xc++", *includes, "-"]
    done = subprocess.run(command, input=program, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr


@functools.cache
def include_folders(interpreter):
    code = "import numpy, sysconfig; print(sysconfig.get_path('include'), numpy.get_include(), sep='\\n')"
    return subprocess.check_output([interpreter, "-c", code], text=True).splitlines()


def test_declarations_agree_with_the_headers(interpreter):
    [convention] = re.findall(r"CALLING_CONVENTION: usize = (\w+);", EXTENSION)
    claims = [
        *struct_claims(FFI + NUMPY + UFUNCS),
        *constant_claims(FFI + NUMPY + UFUNCS),
        *function_claims(FFI),
        *table_claims(),
        "NPY_ABI_VERSION >> 24 <= 2",
        f"(METH_FASTCALL | METH_KEYWORDS) == {convention}",
    ]
    assert len(claims) > 150
    program = """
        #define Py_LIMITED_API 0x030B0000
        #define NPY_TARGET_VERSION NPY_1_22_API_VERSION
        #define NPY_NO_DEPRECATED_API NPY_1_22_API_VERSION
        #include <Python.h>
        #include <stddef.h>
        #include <numpy/arrayobject.h>
        #include <numpy/ufuncobject.h>
    """
    assert_compiles(interpreter, program + WIDTHS, claims)


def test_positions_in_numpys_table(interpreter):
    with open(f"{include_folders(interpreter)[1]}/numpy/__multiarray_api.h") as header:
        text = header.read().replace("\\\n", "")
    positions = dict(re.findall(r"#define (\w+) .*PyArray_API\[(\d+)\]", text))
    assumed = dict(re.findall(r"const (\w+): usize = (\d+);", NUMPY))
    assert assumed == {name: positions[c_name] for name, c_name in API_NAMES.items()}


def test_what_ufuncs_assume(interpreter):
    constants = dict(re.findall(r"const (\w+): usize = (\d+);", UFUNCS))
    numpy = include_folders(interpreter)[1]
    with open(f"{numpy}/numpy/__ufunc_api.h") as header:
        text = header.read().replace("\\\n", "")
    [position] = re.findall(
        r"#define PyUFunc_FromFuncAndDataAndSignatureAndIdentity .*\[(\d+)", text
    )
    assert constants["FROM_FUNC_AND_DATA_AND_SIGNATURE_AND_IDENTITY"] == position
    program = """
        #include <Python.h>
        #include <fenv.h>
        #include <stddef.h>
        #if PY_VERSION_HEX < 0x030C0000
        #define current_exception curexc_value
        #endif
    """
    word, searched = "offsetof(PyThreadState, current_exception)", constants["SEARCHED_WORDS"]
    claims = [
        f"sizeof(PyThreadState) >= 8 * {searched}",
        f"{word} > 0 && {word} % 8 == 0 && {word} / 8 < {searched}",
        f"(FE_ALL_EXCEPT & ~FE_INEXACT) == {FLOAT_FLAGS[platform.machine()]}",
    ]
    assert_compiles(interpreter, program, claims)


def test_the_numbers_of_dtypes(interpreter):
    table = NUMPY.partition("const DTYPES")[2].partition("\n};")[0]
    kinds = {"Bool": "b", "Signed": "i", "Unsigned": "u", "Float": "f", "Complex": "c"}
    rows = re.findall(r"Some\(\((\w+), (\d+)\)\),|None,", table)
    assumed = {number: kinds[kind] + size for number, (kind, size) in enumerate(rows) if kind}
    code = """if True:
        import numpy as np
        numbers = (it for it in map(np.dtype, np.typecodes["All"]) if it.kind in "biufc")
        print({it.num: it.str[1:] for it in numbers})
    """
    assert (
        ast.literal_eval(subprocess.check_output([interpreter, "-c", code], text=True)) == assumed
    )


def test_the_numbers_of_clocks():
    clocks = (REPOSITORY / "src/prelude/time.py").read_text()
    assumed = ast.literal_eval(re.search(r"_REALTIME, _MONOTONIC, _PROCESS = (.*)", clocks)[1])
    assert assumed == (time.CLOCK_REALTIME, time.CLOCK_MONOTONIC, time.CLOCK_PROCESS_CPUTIME_ID)
