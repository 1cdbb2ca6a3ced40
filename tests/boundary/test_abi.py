"""The runtime is built without headers, so its declarations are checked against them here."""

import platform
import re
import subprocess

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
    """Each is declared in the limited API, with as many parameters and as wide a result."""
    for name, parameters, result in re.findall(r"fn (\w+)\(([^)]*)\)(?: -> ([^;]+))?;", source):
        call = f"({name})({', '.join('0' * parameters.count(': '))})"
        yield f"sizeof({call}) == {SIZES.get(result, 8) if result else 'sizeof(void)'}"
    for name in re.findall(r"static (?:mut )?(\w+):", source):
        yield f"sizeof(&{name})"


def include_folders(interpreter):
    code = "import numpy, sysconfig; print(sysconfig.get_path('include'), numpy.get_include(), sep='\\n')"
    return subprocess.check_output([interpreter, "-c", code], text=True).splitlines()


def test_declarations_agree_with_the_headers(interpreter):
    [convention] = re.findall(r"CALLING_CONVENTION: usize = (\w+);", EXTENSION)
    claims = [
        *struct_claims(FFI + NUMPY + UFUNCS),
        *constant_claims(FFI + NUMPY + UFUNCS),
        *function_claims(FFI),
        f"(METH_FASTCALL | METH_KEYWORDS) == {convention}",
    ]
    assert len(claims) > 150
    program = """
        #define Py_LIMITED_API 0x030B0000
        #define NPY_TARGET_VERSION NPY_1_22_API_VERSION
        #define NPY_NO_DEPRECATED_API NPY_1_22_API_VERSION
        #include <Python.h>
        #include <stddef.h>
        #include <numpy/ndarraytypes.h>
        #include <numpy/ufuncobject.h>
    """ + "".join(f'_Static_assert({claim}, "");\n' for claim in claims)
    includes = [f"-I{folder}" for folder in include_folders(interpreter)]
    command = ["cc", "-fsyntax-only", "-xc", *includes, "-"]
    done = subprocess.run(command, input=program, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr


def test_positions_in_numpys_table(interpreter):
    with open(f"{include_folders(interpreter)[1]}/numpy/__multiarray_api.h") as header:
        text = header.read().replace("\\\n", "")
    positions = dict(re.findall(r"#define (\w+) .*PyArray_API\[(\d+)\]", text))
    assumed = dict(re.findall(r"const (\w+): usize = (\d+);", NUMPY))
    assert assumed == {name: positions[c_name] for name, c_name in API_NAMES.items()}


def test_what_ufuncs_assume(interpreter):
    constants = dict(re.findall(r"const (\w+): usize = (\d+);", UFUNCS))
    python, numpy = include_folders(interpreter)
    with open(f"{numpy}/numpy/__ufunc_api.h") as header:
        text = header.read().replace("\\\n", "")
    [position] = re.findall(
        r"#define PyUFunc_FromFuncAndDataAndSignatureAndIdentity .*\[(\d+)", text
    )
    assert constants["FROM_FUNC_AND_DATA_AND_SIGNATURE_AND_IDENTITY"] == position
    program = f"""
        #include <Python.h>
        #include <fenv.h>
        _Static_assert(sizeof(PyThreadState) >= 8 * {constants["SEARCHED_WORDS"]}, "");
        _Static_assert((FE_ALL_EXCEPT & ~FE_INEXACT) == {FLOAT_FLAGS[platform.machine()]}, "");
    """
    command = ["cc", "-fsyntax-only", "-xc", f"-I{python}", "-"]
    subprocess.run(command, input=program, text=True, check=True)
