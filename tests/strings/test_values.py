from harness import Row, table

PREAMBLE = """
WORDS = ("", "a", "abc", "abd", "straße", "a\\U0001f600b", "ab", "b", "ba", "abcabc")

def nested(text, n):
    return len(text) if n == 0 else nested(text + "(", n - 1) + nested(f"{n}{text}", n - 1)

def binary(n):
    return str(n) if n < 2 else binary(n // 2) + str(n % 2)
"""
ONE = range(10)
TWO = [(a, b) for a in ONE for b in ONE]

test_values = table(
    Row("print(WORDS[a]); return len(WORDS[a]), bool(WORDS[a])", *ONE),
    Row("s, t = WORDS[a], WORDS[b]; return s == t, s != t, s < t, s >= t, s in t", *TWO),
    Row("s = WORDS[a]; return s == 'abc', 'b' in s, s in 'abc', s < 'b', s in ('a', 'b')", *ONE),
    Row("print(WORDS[a] + WORDS[b] + '!', WORDS[a] * b)", *TWO),
    Row("print(WORDS[a][b - 5])", *TWO, message=True),
    Row("s = WORDS[a]; print(s[b:], s[:-b], s[::-1], s[1::2], s[b - 4 : b])", *TWO),
    Row("for i, c in enumerate(reversed(WORDS[a])): print(i, c, c in 'aeiou')", *ONE),
    Row("s = ''\nfor i in range(a): s += str(i) if i % 3 else 'x'\nprint(s)", 0, 1, 5, 500),
    Row("s = WORDS[a] + 'x'; t = s + 'y'; u = s + 'z'; print(s, t, u, t + t)", *ONE),
    Row("s = None\nfor i in range(a): s = f'{s}{i}'\nprint(s)", 0, 1, 7),
    Row("nested('', a)", 0, 3),
    Row("print(binary(a))", 0, 37),
    Row("raise ValueError(f'bad {WORDS[a] + WORDS[a]} {a}')", *ONE, message=True),
    Row("assert a < 5, WORDS[a] * 2", *ONE, message=True),
    Row("sum(b'abc' + b'de' * a), b'abc'[a], 98 in b'abc'[a:]", 0, 2, 3),
    preamble=PREAMBLE,
    emit=["extension", "bytecode"],
)
