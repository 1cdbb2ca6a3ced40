"""Ordinary programs, as people write them without a compiler in mind."""

import math

import numpy as np


def sudoku(given):
    grid = [[int(given[r, c]) for c in range(4)] for r in range(4)]
    steps = 0

    def options(r, c):
        box = {grid[r // 2 * 2 + i][c // 2 * 2 + j] for i in range(2) for j in range(2)}
        return sorted(set(range(1, 5)) - set(grid[r]) - {row[c] for row in grid} - box)

    def solve(k=0):
        nonlocal steps
        steps += 1
        if k == 16:
            return True
        r, c = divmod(k, 4)
        if grid[r][c]:
            return solve(k + 1)
        for digit in options(r, c):
            grid[r][c] = digit
            if solve(k + 1):
                return True
        grid[r][c] = 0
        return False

    return solve(), steps, np.array(grid)


class Trie:
    def __init__(self):
        self.children = {}
        self.count = 0

    def add(self, word):
        node = self
        for letter in word:
            if letter not in node.children:
                node.children[letter] = Trie()
            node = node.children[letter]
        node.count += 1

    def words(self, prefix=""):
        if self.count:
            yield prefix, self.count
        for letter in sorted(self.children):
            yield from self.children[letter].words(prefix + letter)


def word_counts(numbers):
    trie = Trie()
    for n in numbers:
        trie.add(str(n))
    for word, count in trie.words():
        print(word, count)


class Particle:
    def __init__(self, position, mass=1):
        self.position = position.copy()
        self.velocity = np.zeros(2)
        self.mass = mass

    def pull(self, other):
        d = other.position - self.position
        return other.mass * d / (d @ d + 0.1) ** 1.5


def orbit(points, steps):
    bodies = [Particle(p, 1 + k / 2) for k, p in enumerate(points)]
    trail = []
    for _ in range(steps):
        for body in bodies:
            for other in bodies:
                if other is not body:
                    body.velocity += 0.01 * body.pull(other)
        for body in bodies:
            body.position += 0.01 * body.velocity
        trail.append(bodies[0].position.copy())
    return np.array(trail)


def hull(points):
    def turn(o, a, b):
        return (a[0] - o[0]) * (b[1] - o[1]) - (a[1] - o[1]) * (b[0] - o[0])

    def half(ordered):
        chain = []
        for p in ordered:
            while len(chain) >= 2 and turn(chain[-2], chain[-1], p) <= 0:
                chain.pop()
            chain.append(p)
        return chain[:-1]

    ordered = sorted({(x, y) for x, y in points})
    ring = half(ordered) + half(reversed(ordered))
    return sum(math.hypot(p[0] - q[0], p[1] - q[1]) for p, q in zip(ring, ring[1:] + ring[:1]))


def pancakes(order):
    start, goal = tuple(order), tuple(sorted(order))
    flips, frontier = {start: 0}, [start]
    for state in frontier:
        if state == goal:
            return flips[state]
        for k in range(2, len(state) + 1):
            after = state[:k][::-1] + state[k:]
            if after not in flips:
                flips[after] = flips[state] + 1
                frontier.append(after)
    return -1


class Number:
    def __init__(self, value):
        self.value = value

    def at(self, x):
        return self.value


class Variable:
    def at(self, x):
        return x


class Operation:
    def __init__(self, apply, left, right):
        self.apply, self.left, self.right = apply, left, right

    def at(self, x):
        return self.apply(self.left.at(x), self.right.at(x))


OPERATIONS = {"+": lambda a, b: a + b, "*": lambda a, b: a * b, "^": math.pow}


def calculator(text, x):
    stack = []
    for token in text:
        if token in OPERATIONS:
            right, left = stack.pop(), stack.pop()
            stack.append(Operation(OPERATIONS[token], left, right))
        else:
            stack.append(Variable() if token == "x" else Number(float("0123456789".index(token))))
    return stack[0].at(x)


def peaks(signal, height):
    found = []
    for i in range(1, len(signal) - 1):
        if signal[i - 1] < signal[i] > signal[i + 1] and signal[i] > height:
            found.append(i)
    gaps = [b - a for a, b in zip(found, found[1:])]  # noqa: RUF007
    return np.array(found), signal[found], np.mean(gaps) if gaps else 0.0


def parity(n):
    def even(k):
        return k == 0 or odd(k - 1, even)

    def odd(k, other):
        return k != 0 and other(k - 1)

    return even(n)
