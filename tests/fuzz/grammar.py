"""The language of the random programs: rules, each a weight and a template.

A *symbol* is a type. `int`, `float` and `bool` are Python's. A letter and a rank name a NumPy
scalar or array, of the program's float (F), integer (I) or complex (C) dtype, or of booleans (B).
A `whole` is an `int` on some paths and an I0 on others, and a `real` is a `float` or an F0. The
other symbols are kinds of `int`, or pieces of syntax.

    {F1}      any expression of that type        {F1!v}     a variable
    {F1!n}    a new variable                     {F1:a}     the same text at each `:a`
    {T}       the symbol that is being made      {T1}, {B}  the same, with another rank or dtype
    {dtype}   the dtype of T

A `size` is always small, so it alone gives the length of a new array.

Rules keep to what NumPy defines. A float is made an integer only where that checks it, the sign
of a zero is dropped after `max` and `sort`, and a float matrix is summed only in a known order.
"""

SCALARS = "F0 I0"
VECTORS = "F1 I1"
MATRICES = "F2 I2"
NUMERIC = f"{VECTORS} {MATRICES}"
ARRAYS = f"{NUMERIC} B1 B2 C1 C2"

# Where there is no variable, or instead of one.
LEAVES = {
    "int": "4 {small} | 3 {counter!v} | 2 {size} | 1 {limit}",
    "index": "4 {small} | 16 {counter!v} | 1 {size} | 2 {int!v}",
    "small": "4 0 | 6 1 | 4 2 | 2 3 | 3 -1 | 1 -2 | 1 4 | 1 7",
    "step": "3 2 | 4 -1 | 1 3 | 1 -2 | 1 1 | 1 {int!v}",
    "limit": """
        1 127 | 1 255 | 1 256 | 1 -128 | 1 65535 | 1 2147483647 | 1 4294967296 | 1 3037000500
        1 4611686018427387904 | 2 9223372036854775807 | 1 -9223372036854775807""",
    "size": """
        6 len({F1!v}) | 3 len({I1!v}) | 2 {F2!v}.shape[0] | 2 {F2!v}.shape[1] | 1 {I2!v}.shape[0]
        1 {I2!v}.shape[1] | 1 3 | 1 4 | 1 9""",
    "float": "2 0.5 | 2 1.0 | 1 0.0 | 1 -0.0 | 2 -2.5 | 1 0.1 | 1 3.0 | 1 1e30",
    "bool": "1 True | 1 False | 6 {int!v} > {small} | 3 {float!v} < 0.5",
    "whole": "1 {int} | 2 {small} | 3 {I0}",
    "real": "2 {float} | 1 0.0 | 3 {F0}",
    "F0 I0 B0 C0": "9 {T1!v}[{index}] | 4 {T2!v}[{index}, {index}] | 1 {dtype}(2)",
    "F1 I1 C1": "1 np.arange({size}).astype({dtype})",
    "F2 I2 C2": "1 {T1}[:, None] - {T1}",
    "B1 B2": "2 {F} > {float} | 1 {I} != {small}",
}

EXPRESSIONS = {
    "int": """
        5 {int} + {int} | 4 {int} - {int} | 3 {int} * {int} | 2 {int} // {int} | 2 {int} % {int}
        1 {int} & {int} | 1 {int} ^ {int} | 1 operator.or_({int}, {int}) | 1 -{int} | 1 ~{int}
        1 {int} >> ({int} % 70) | 1 {int} << ({int} & 63) | 1 {int} ** 2 | 1 abs({int})
        2 min({int}, {int}) | 2 max({int}, {int}) | 3 int({I0}) | 1 int({float}) | 1 int({bool})
        4 {index} | 1 {int} or {int} | 1 len({F1}) | 1 len({range}) | 1 {I2}.size
        1 int(np.count_nonzero({B1})) | 1 int({F1}.argmax()) | 1 int({I2}.argmin())
        1 sum(j * {int} for j in {range} if {test}) | 1 ({int}, {int}, {int})[{index}]
        1 ({int} * {limit} + {int}) & 4294967295 | 1 {int} % 8 | 1 {int} // 4 | 2 int({whole!v})
        2 {int!v:k} // 2 if {int!v:k} % 2 == 0 else 3 * {int!v:k} + 1
        2 ({int!v:k} + {small}) * {small} if {int!v:k} {compare} {int} else {small} - {int!v}
        1 max(({index} for j in {range}), default={int}) | 1 divmod({int}, {int})[{index} & 1]""",
    "index": """
        24 {counter!v} | 8 {index} + {small} | 6 {index} - {small} | 3 {index} + {index}
        3 {index} - {index} | 2 {small} * {index} | 1 {index} * {size} + {index} | 1 ~{index}
        3 {size} - 1 - {index} | 3 ({index} + {int}) % {size} | 2 {index} // {step} | 1 {index} >> 1
        1 {index} & {int} | 2 min({index}, {size} - 1) | 2 max({index}, {small}) | 1 abs({index})
        1 min({index}, {index}) | 1 max({index}, {index}) | 2 int({I0}) | 4 {int!v}
        2 {index} if {test} else {index} | 1 {index} % {step} | 1 {index} * {index} | 1 -{index}
        1 {index} // {size} | 1 {index} & {small}""",
    "size": """
        9 {size!v} | 3 {size} - 1 | 1 {size} + 1 | 1 {size} // 2 | 1 min({size}, {size})
        2 {counter!v} % 40 + 1""",
    "range": """
        5 range({size}) | 4 range({size!v}) | 3 range(1, {size})
        3 range({small}, {size} - {small})
        3 range({index}, {size}) | 2 range({index}) | 3 range({size} - 1, -1, -1)
        3 range({small}, {size}, {step}) | 1 range({index}, {index}, {step})
        1 range({size}, {small}, {step}) | 1 range({int:a}, {int:a} + {small})""",
    "slice": """
        3 : | 3 1: | 3 :-1 | 2 1:-1 | 3 ::-1 | 2 ::{step} | 2 {index}: | 2 :{index}
        1 {index}:{index} | 1 {index:a}:{index:a} + {small} | 1 {index}:{index}:{step}""",
    "float": """
        3 {float} + {float} | 2 {float} - {int} | 3 {float} * {float} | 1 {float} / {float}
        1 {int} / {int} | 1 {float} // {float} | 1 {float} % {float} | 1 -{float} | 1 abs({float})
        1 math.sqrt({float}) | 1 min({float}, {float}) | 1 max({float}, {float}) | 6 float({F0})
        1 float({int}) | 3 float({real!v})""",
    "whole": """
        2 {T} + {T} | 2 {T} - {small} | 1 {T} * {T} | 1 {T} // {T} | 1 {T} % {int} | 1 -{T}
        2 {T} + {I0} | 2 min({T}, {T}) | 2 max({T}, {T}) | 1 abs({T}) | 1 {T} or {T}""",
    "real": """
        2 {T} + {T} | 2 {T} * {float} | 2 {T} / {T} | 2 {T} - {F0} | 2 min({T}, {T}) | 1 abs({T})
        2 max({T}, {T})""",
    "test": "5 {bool} | 2 {B0} | 1 {int}",
    "bool": """
        4 {index} {compare} {index} | 2 {int} {compare} {int} | 2 {index} {compare} {size}
        2 0 <= {index} < {size} | 1 {float} {compare} {float} | 1 {int} {compare} {float}
        2 {index} % 2 == 0 | 2 {bool} and {bool} | 2 {bool} or {bool} | 1 not {test} | 2 bool({B0})
        2 bool({whole!v} {compare} {whole}) | 2 bool({real!v} {compare} {real})
        1 any({test} for j in {range})""",
    "compare": "3 < | 2 <= | 3 > | 2 >= | 2 == | 2 !=",
    "axis": "2 0 | 2 1 | 1 -1",
    "int float bool whole real": "2 {T} if {test} else {T}",
    f"{SCALARS} {ARRAYS}": "1 {T} if {test} else {T}",
    f"{SCALARS} {NUMERIC} C0 C1 C2": "6 {T} + {T} | 4 {T} - {T} | 1 -{T} | 2 {T} + {small}",
    f"{SCALARS} {NUMERIC}": """
        4 {T} * {T} | 2 {T} * {T0} | 1 {int} - {T} | 1 abs({T}) | 1 {T} // {T} | 1 {T} % {T}
        1 {T:a} * {T:a} | 1 {T} * {B} | 1 {T} - np.array({T0})""",
    "F0 F1 F2": """
        2 {T} / {T} | 3 {float} * {T} | 1 np.sqrt(abs({T})) | 1 np.floor({T})
        1 np.maximum({T}, {T}) + 0.0 | 2 {I}.astype({dtype}) | 1 ({I} * {T}).astype({dtype})""",
    "I0 I1 I2": """
        1 {T} & {T} | 1 {T} ^ {T} | 1 {T} >> {T} | 1 {T} << {T} | 1 {T} >> 2 | 1 {T} % 5 | 1 ~{T}
        1 {T} // {step} | 1 np.minimum({T}, {T}) | 1 np.clip({T}, 1, 5) | 1 {B}.astype({dtype})
        1 {T}.astype(np.int8).astype({dtype}) | 1 {T}.astype(np.uint32).astype({dtype})""",
    "B0 B1 B2": """
        4 {F} {compare} {F} | 3 {I} {compare} {I} | 2 {I} {compare} {int} | 1 {F} {compare} {I}
        1 {T} & {T} | 1 {T} ^ {T} | 1 ~{T} | 1 np.isnan({F})""",
    "F0 I0 B0 C0": """
        16 {T1!v}[{index}] | 8 {T2!v}[{index}, {index}] | 3 {T1}[{index}] | 1 {T2}[{index}][{index}]
        1 {T1!v}[{I0}] | 2 {T1!v}[{whole!v}] | 1 {T2!v}.flat[{index}]""",
    "B0": "1 {B1}.any() | 1 {B2}.all()",
    "I0": """
        2 {dtype}({int}) | 2 {T1}.sum(dtype={dtype}) | 1 {T2}.sum().astype({dtype}) | 1 {T1}.max()
        1 {T2}.min()""",
    "F0": """
        2 {dtype}({float}) | 4 {T1}.sum() | 1 {T1}.mean() | 2 np.ascontiguousarray({T2}).sum()
        1 {T1}.max() + 0.0 | 1 {T2}.min() + 0.0 | 1 {C0}.imag | 1 {C1}.sum().real""",
    ARRAYS: """
        3 {T}[{slice}] | 1 {T}.copy() | 2 np.where({B}, {T}, {T}) | 1 np.where({B}, {T0}, {T})
        1 np.zeros_like({T}) | 1 np.roll({T}, {index}, 0) | 1 np.concatenate(({T}, {T}))
        1 np.concatenate(({T:a}[1:], {T:a}[:1])) | 1 np.pad({T}, 1) | 1 np.flip({T})
        1 np.repeat({T}, 2, 0) | 1 np.delete({T}, {index}, 0) | 1 np.take({T}, {I1}, 0)""",
    f"{NUMERIC} C1": """
        2 {T:a}[1:] - {T:a}[:-1] | 1 {T!v:a}[:-2] + {T!v:a}[1:-1] + {T!v:a}[2:]
        1 {T}[{slice:s}] + {T}[{slice:s}] | 1 np.cumsum({T}, 0, {dtype}) | 1 np.diff({T})""",
    f"{VECTORS} B1 C1": """
        4 {T2!v}[{index}] | 3 {T2!v}[:, {index}] | 1 {T2}[{index}, {slice}] | 1 {T1}[{B1}]
        1 {T2!v}[{B2}]
        1 {T1}[{I1}] | 1 {T2}.flatten() | 1 {T2}.diagonal().copy() | 2 np.zeros({size}, {dtype})
        1 np.full({size}, {T0}) | 1 np.tile({T}, 2) | 1 np.append({T}, {T0})
        1 np.array([{T!v}[j] for j in range(3)]) | 2 np.array([{T0}, {T0}, {T0}])""",
    "I1": """
        2 {T2}.sum({axis}, {dtype}) | 1 {T2}.max({axis}) | 1 np.sort({T1}) | 1 {T2} @ {T1}
        1 {F2!v}.argmin({axis}).astype({dtype}) | 1 np.flatnonzero({B1}).astype({dtype})
        1 np.convolve({T}, {T}) | 1 np.unique({T}) | 1 np.arange({small}, {size}).astype({dtype})
        1 np.searchsorted(np.sort({T}), {T}).astype({dtype})""",
    "F1": """
        2 np.ascontiguousarray({T2}).sum({axis}) | 1 {T2}.min({axis}) + 0.0 | 1 np.sort({T1} + 0.0)
        1 {C1}.real | 1 {C1}.imag | 2 {T!v:a} / {T!v:a}.sum() | 1 {T!v:a} - {T!v:a}.mean()
        2 {T} * {real!v}""",
    "B1": "1 {B2}.any({axis})",
    "C0 C1": "2 {T}.conjugate() | 2 {T} + {F}",
    f"{MATRICES} B2 C2": """
        3 {T}.T | 3 {T}[{slice}, {slice}] | 1 {T1}[None] | 1 {T1}[:, None] | 1 {T}[{I1}]
        2 np.zeros(({size}, {size}), {dtype}) | 1 np.stack(({T1}, {T1}))
        1 {T:a}.copy().reshape({T:a}.shape[::-1]) | 1 np.triu({T}, {small})
        1 np.lib.stride_tricks.sliding_window_view({T1}, 2).copy()""",
    MATRICES: """
        3 {T} + {T1} | 2 {T} * {T1}[:, None] | 1 {T1}[:, None] - {T1} | 1 np.outer({T1}, {T1})
        1 {T:a}[:, 1:] - {T:a}[:, :-1] | 1 {T:a} - {T:a}[{index}] | 1 {T:a} + {T:a}.T""",
    "I2": """
        1 {T:a} - {T:a}.max({axis}, keepdims=True) | 1 {T} @ {T}
        1 ({T}[:, None] - {T}).sum({axis}, {dtype})""",
    "F2": "1 np.ascontiguousarray({T}[:, None] * {T}).sum({axis})",
}

# `;` separates lines, and a line that ends in a colon opens a block. T is any symbol of the key.
STATEMENTS = {
    "int": """
        3 {T!n} = {T} | 2 {T!n} = {index} | 3 {T!v} = {T} | 2 {T!v} += {T} | 2 {T!v} += {small}
        1 {T!v} -= {small} | 1 {T!v:a} = ({T!v:a} * 31 + {T}) % 1009 | 1 print({T})""",
    # The optimiser answers these comparisons as it does bounds checks, but they cannot raise.
    "index": """
        3 {T!n} = {T} | 1 {T!v} = {T} | 2 {T!v} += {small} | 1 {T!v} -= {T} & 1
        8 print({T:a} >= {small}, {T:a} > {small}, {T:a} < {size}, {T:a} {compare} {T})
        3 print({T} {compare} {T}, min({T}, {size}), max({T}, {small}), len({F1!v}[{slice}]))""",
    "whole real": "3 {T!n} = {T} | 3 {T!v} = {T} | 3 {T!v} += {T} | 3 {T!v:s} = max({T!v:s}, {T})",
    "float bool": "1 {T!n} = {T} | 2 {T!v} = {T}",
    SCALARS: """
        2 {T!n} = {T} | 1 {T!v} = {T} | 5 {T!v} += {T} | 8 {T1!v}[{index}] = {T}
        4 {T1!v}[{index}] += {T} | 4 {T2!v}[{index}, {index}] = {T}
        2 {T2!v}[{index}, {index}] -= {T} | 1 {T1!v}[{index}] = {int}
        1 {T1!v:a}[{index:i}], {T1!v:a}[{index:j}] = {T1!v:a}[{index:j}], {T1!v:a}[{index:i}]
        1 {T1!v}[{int!v:k}] = {T}; {int!v:k} += 1""",
    "B0 C0": "1 {T1!v}[{index}] = {T}",
    ARRAYS: """
        12 {T!n} = {T} | 6 {T!v} = {T} | 3 {T!v}[:] = {T} | 2 {T!v}[{slice}] = {T0}
        3 {T!v}[{slice:s}] = {T}[{slice:s}] | 2 {T!v}[{slice}] = {T!v}[{slice}]
        1 {T!v:a}[1:] = {T}[:-1] | 2 {T!v}[{B}] = {T0} | 1 {T!v}[{B:m}] = {T}[{B:m}]
        1 {T!v}[{I1}] = {T0} | 1 {T!v}[{I1:k}] = {T}[{I1:k}] | 2 {T!v:a}, {T!v:b} = {T!v:b}, {T!v:a}
        1 {T!v}.fill({T0}) | 2 {T!v:a}[::{step}] = {T!v:a}[:(len({T!v:a}) + 1) // 2]
        1 {T!v:a}[:] = {T!v:a}[{slice}]""",
    NUMERIC: """
        5 {T!v} += {T} | 2 {T!v} *= {T0} | 2 {T!v}[{slice:s}] -= {T}[{slice:s}]
        2 {T!v}[1:] += {T}[:-1] | 2 {T!v:a}[1:-1] = {T!v:a}[:-2] + {T}[2:] | 1 {T!v}[{I1}] += {T0}
        1 np.add({T}, {T}, out={T!v}) | 1 np.negative({T}, out={T!v}, where={B})
        1 np.cumsum({T!v:a}[::-1], 0, {dtype}, {T!v:a}) | 2 {T!v:a} = {T!v:a} + {T}
        2 {T!v:a} -= {T!v:a}[{slice}] | 1 {T!v:a} += {T!v:a}[:1] | 1 {T!v:a} *= {T!v:a}[{index}]
        2 {T!n:t} = {T} * {T}; {T!n} = {T!n:t} - {T!n:t}[{index}]
        2 {T!n:t} = {T!v:a} - {T}; {T!v:a}[{index}] = {T0}""",
    MATRICES: """
        2 {T!v}[{index}] = {T1} | 2 {T!v}[:, {index}] = {T1} | 2 {T!v}[{index}] -= {T1}
        1 {T!v:a} -= {T!v:a}.T | 1 {T!v:a}[{index}] = {T!v:a}[:, {index}]
        1 {T!v} += {T1} | 1 {T!v}[{slice:s}, {slice:t}] = {T}[{slice:s}, {slice:t}]
        1 {T!v:a}[{index:k} + 1:, {index:k}:] -= {T!v:a}[{index:k}, {index:k}:]""",
}

HEADERS = {
    f"int index float bool whole real {SCALARS} B0 C0 {ARRAYS}": """
        18 for {counter!n} in {range}: | 1 for {int!v} in {range}: | 6 if {test}:
        4 for {counter!n} in {range}:; for {counter!n} in {range}:
        4 for {counter!n} in {range}:; if {test}:
        1 for {counter!n} in reversed({range}): | 1 for {counter!n} in (0, 2, -1):
        1 while {int!v:k} < {size}:; {int!v:k} += {small}
        1 while {int!v:k} > {small} and {test}:; {int!v:k} -= 1
        1 while True:; {int!v:k} += 1; if {int!v:k} >= {size}: break""",
    f"int index {SCALARS}": """
        3 for {counter!n:i} in {range}:; if {counter!n:i} {compare} {index}:
        2 {index!n:k} = {index}; for {counter!n} in {range}:; if {test}: {index!n:k} += {small}
        2 {index!n:k} = {index}; for {counter!n} in {range}:; {index!n:k} += {small}
        2 {index!n:k} = {index}; while {index!n:k} {compare} {size}:; {index!n:k} += {small}""",
    "whole real": """
        10 {T!n:s} = {T}; for {counter!n} in {range}:; {T!n:s} += {T}
        20 {T!n:s} = {T}; for {counter!n} in {range}:; {T!n:s} = min({T!n:s}, {T})""",
    SCALARS: """
        1 for {T!n} in {T1}: | 1 for {counter!n}, {T!n} in enumerate({T1}):
        1 for {T1!n} in {T2}: | 1 for {T!n}, {F0!n} in zip({T1}, {F1}):
        6 {T1!n} = {T1!v:a} + {T1}; for {counter!n} in {range}:""",
    NUMERIC: """
        6 {T!n} = {T}; for {counter!n} in {range}: | 2 {T!n} = {T}; if {test}:
        6 for {counter!n} in {range}:; {T!n:t} = {T} + {T0}; {T!n:t}[{small}] = {T0}
        3 {T!n:t} = {T!v:a} * {T0}; for {counter!n} in {range}:; {T!v:a} -= {T!n:t}""",
}

# `$` is a variable that nothing has read.
SINKS = {
    "int index bool whole I0 B0": "1 {int!v} ^= int($) % 1009",
    "float real F0": "1 {F1!v}[{index}] = $",
    "C0": "1 {F1!v}[{index}] = $.real - $.imag",
    f"{VECTORS} B1": "3 {T!v}[:] = $ | 2 {T!v}[{index}] = $[{index}] | 1 {F1!v}[{index}] = $.sum()",
    f"{MATRICES} B2": """
        2 {T!v}[:] = $ | 2 {T1!v}[:] = $[{index}] | 1 {F1!v}[{index}] = $[{index}, {index}]
        1 {F1!v}[{index}] = np.ascontiguousarray($).sum()""",
    "C1 C2": "1 {F1!v}[{index}] = np.ascontiguousarray($).sum().imag",
}


def rules(*tables):
    """For each symbol, its templates and their weights."""
    found = {}
    for symbols, text in (entry for table in tables for entry in table.items()):
        for rule in text.strip().replace("\n", "|").split("|"):
            weight, template = rule.split(maxsplit=1)
            for symbol in symbols.split():
                found.setdefault(symbol, {})[template.strip()] = int(weight)
    return found


class Grammar:
    """The rules of some modules like this one."""

    def __init__(self, *modules):
        self.leaves, self.expressions, self.statements, self.headers, self.sinks = (
            rules(*(getattr(module, name) for module in modules))
            for name in ("LEAVES", "EXPRESSIONS", "STATEMENTS", "HEADERS", "SINKS")
        )
