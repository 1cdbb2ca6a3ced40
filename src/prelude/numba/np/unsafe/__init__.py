"""Intrinsics of Numba's that programs borrow. Here they are checked like any other code."""
