"""The library that compiled code sees: builtins, `math`, `cmath`, `operator` and NumPy.

It is Python over the intrinsics of `intrinsics.pyi`. The compiler reads it; nothing imports it.
"""
