"""One loop for each function and dtype."""

import functools
import platform

import numpy as np
from harness import build

BINARY = ["arctan2", "hypot", "power"]
SCIPY = ["erf", "erfc", "expit"]
UNARY = [
    *("exp", "exp2", "expm1", "log", "log2", "log10", "log1p", "cbrt"),
    *("sin", "cos", "tan", "arcsin", "arccos", "arctan"),
    *("sinh", "cosh", "tanh", "arcsinh", "arccosh", "arctanh"),
    *SCIPY,
]
FUNCTIONS = UNARY + BINARY
DTYPES = ["f4", "f8"]

# On x86-64 the baseline has no FMA, and so takes other steps.
BASELINE = "x86-64" if platform.machine() == "x86_64" else "generic"
CPUS = [BASELINE, "native"]


def program(names):
    """The source, and exports such as `exp_f4`."""
    source, exports = "import numpy as np\nfrom scipy import special\n", {}
    for name in names:
        parameters = ["x", "y"] if name in BINARY else ["x"]
        listed, module = ", ".join(parameters), "special" if name in SCIPY else "np"
        source += f"def {name}({listed}): return {module}.{name}({listed})\n"
        for dtype in DTYPES:
            signature = f"({', '.join(f'{dtype}[::1]' for _ in parameters)})"
            exports[f"{name}_{dtype}"] = {"function": name, "signature": signature}
    return source, exports


@functools.cache
def module_for(cpu):
    return build(*program(FUNCTIONS), cpu=cpu).native


def compiled(name, cpu, *operands):
    operands = [np.ascontiguousarray(x).ravel() for x in np.broadcast_arrays(*operands)]
    return getattr(module_for(cpu), f"{name}_{operands[0].dtype.str[1:]}")(*operands)
