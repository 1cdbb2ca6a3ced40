"""Inputs that the tests of strings share."""

import itertools

BOTH = {"emit": ["extension", "bytecode"]}

WORDS = ("", "a", "b", "ab", "abc", "abd", "abcabc", "straße", "a\U0001f600b")


def spelt(alphabet, longest):
    """Every string of these characters, up to a length."""
    lengths = range(longest + 1)
    return ["".join(s) for n in lengths for s in itertools.product(alphabet, repeat=n)]


def with_bytes(inputs):
    """Each input, and the same with its strings encoded."""

    def encoded(x):
        if isinstance(x, tuple):
            return tuple(map(encoded, x))
        return x.encode() if isinstance(x, str) else x

    return [*inputs, *map(encoded, inputs)]
