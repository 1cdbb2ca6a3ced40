"""Whole algorithms, written as people write them."""

import cmath
import math

import numpy as np

DIRS = [(-1, 0), (1, 0), (0, -1), (0, 1)]
NEIGHBOURS = [(i, j) for i in range(-1, 2) for j in range(-1, 2) if (i, j) != (0, 0)]


def knapsack(w, v, cap):
    best = np.zeros(cap + 1, dtype=v.dtype)
    for wi, vi in zip(w, v, strict=True):
        for c in range(cap, wi - 1, -1):
            best[c] = max(best[c], best[c - wi] + vi)
    return best[cap]


def bfs(grid, si, sj):
    h, w = grid.shape
    dist = -np.ones((h, w), np.int32)
    q = np.empty((h * w, 2), np.int64)
    head = tail = 0
    q[tail] = si, sj
    tail += 1
    dist[si, sj] = 0
    while head < tail:
        i, j = q[head]
        head += 1
        for di, dj in DIRS:
            ni, nj = i + di, j + dj
            if 0 <= ni < h and 0 <= nj < w and not grid[ni, nj] and dist[ni, nj] < 0:
                dist[ni, nj] = dist[i, j] + 1
                q[tail] = ni, nj
                tail += 1
    return dist


def life(g, steps):
    h, w = g.shape
    cur = g.copy()
    nxt = np.empty_like(g)
    for _ in range(steps):
        for i in range(h):
            for j in range(w):
                n = sum(cur[(i + a) % h, (j + b) % w] for a, b in NEIGHBOURS)
                nxt[i, j] = n == 3 or (n == 2 and cur[i, j] == 1)
        cur, nxt = nxt, cur
    return cur


def find(p, x):
    if p[x] != x:
        p[x] = find(p, p[x])
    return p[x]


def components(n, e):
    p = np.arange(n)
    count = n
    for u, v in e:
        a, b = find(p, u), find(p, v)
        if a != b:
            p[a] = b
            count -= 1
    return count


def heapsort(a):

    def sift(lo, hi):
        root = lo
        while (child := (2 * root + 1)) <= hi:
            if child + 1 <= hi and a[child] < a[child + 1]:
                child += 1
            if a[root] >= a[child]:
                return
            a[root], a[child] = a[child], a[root]
            root = child

    n = len(a)
    for s in range((n - 2) // 2, -1, -1):
        sift(s, n - 1)
    for e in reversed(range(1, n)):
        a[0], a[e] = a[e], a[0]
        sift(0, e - 1)


def mergesort(a):
    if a.size <= 1:
        return a
    m = a.size // 2
    left, right = mergesort(a[:m]), mergesort(a[m:])
    out = np.empty_like(a)
    i = j = k = 0
    while i < len(left) and j < len(right):
        if left[i] <= right[j]:
            out[k] = left[i]
            i += 1
        else:
            out[k] = right[j]
            j += 1
        k += 1
    out[k : k + len(left) - i] = left[i:]
    out[k + len(left) - i :] = right[j:]
    return out


def bell(x):
    return math.exp(-x * x)


def simpson(f, a, b, fa, fm, fb, whole, tol, depth):
    m = (a + b) / 2
    lm, rm = (a + m) / 2, (m + b) / 2
    fl, fr = f(lm), f(rm)
    left = (m - a) / 6 * (fa + 4 * fl + fm)
    right = (b - m) / 6 * (fm + 4 * fr + fb)
    if depth <= 0 or abs(left + right - whole) <= 15 * tol:
        return left + right + (left + right - whole) / 15
    return simpson(f, a, m, fa, fl, fm, left, tol / 2, depth - 1) + simpson(
        f, m, b, fm, fr, fb, right, tol / 2, depth - 1
    )


def adaptive(a, b):
    fa, fm, fb = bell(a), bell((a + b) / 2), bell(b)
    return simpson(bell, a, b, fa, fm, fb, (b - a) / 6 * (fa + 4 * fm + fb), 1e-09, 20)


def newton(x, tol=1e-12, max_iter=50):
    for it in range(max_iter):
        d = 3 * x**2 - 2
        if d == 0:
            raise ZeroDivisionError(f"zero derivative at iteration {it}")
        step = (x**3 - 2 * x - 5) / d
        x -= step
        if abs(step) < tol:
            break
    else:
        raise RuntimeError(f"no convergence after {max_iter} iterations (x={x:.3f})")
    return x, it


def queens(n, row=0, cols=0, d1=0, d2=0):
    if row == n:
        return 1
    total = 0
    free = ~(cols | d1 | d2) & (1 << n) - 1
    while free:
        bit = free & -free
        free ^= bit
        total += queens(n, row + 1, cols | bit, (d1 | bit) << 1, (d2 | bit) >> 1)
    return total


def sieve(n):
    p = np.ones(n + 1, dtype=np.bool_)
    p[:2] = False
    for i in range(2, int(n**0.5) + 1):
        if p[i]:
            p[i * i :: i] = False
    return np.nonzero(p)[0]


def fft(x):
    n = len(x)
    if n == 1:
        return x.astype(np.complex128)
    e, o = fft(x[::2]), fft(x[1::2])
    out = np.empty(n, complex)
    for k in range(n // 2):
        t = cmath.exp(-2j * cmath.pi * k / n) * o[k]
        out[k], out[k + n // 2] = e[k] + t, e[k] - t
    return out


def gauss_elim(A, b):
    A = A.copy()
    b = b.copy()
    n = len(b)
    for k in range(n):
        p = max(range(k, n), key=lambda i: abs(A[i, k]))
        if p != k:
            A[[k, p]] = A[[p, k]]
            b[k], b[p] = b[p], b[k]
        for i in range(k + 1, n):
            f = A[i, k] / A[k, k]
            A[i, k:] -= f * A[k, k:]
            b[i] -= f * b[k]
    x = np.zeros(n)
    for i in range(n - 1, -1, -1):
        x[i] = (b[i] - sum(A[i, j] * x[j] for j in range(i + 1, n))) / A[i, i]
    return x


def lorenz(s, sigma=10, rho=28, beta=8 / 3):
    x, y, z = s
    return sigma * (y - x), x * (rho - z) - y, x * y - beta * z


def midpoint(s, dt, n):
    for _ in range(n):
        k1 = lorenz(s)
        k2 = lorenz(tuple((a + dt / 2 * b for a, b in zip(s, k1, strict=True))))
        s = tuple(s[i] + dt * k2[i] for i in range(3))
    return s


def kadane(a):
    best = cur = a[0]
    s = e = t = 0
    for i in range(1, a.shape[0]):
        if cur < 0:
            cur, t = 0, i
        cur += a[i]
        if cur > best:
            best, s, e = cur, t, i
    return best, s, e


def collatz(n):
    buf = np.empty(2, np.int64)
    k = 0
    while n != 1:
        if k == buf.size:
            new = np.empty(2 * k, buf.dtype)
            new[:k] = buf
            buf = new
        buf[k] = n
        k += 1
        n = n >> 1 if not n & 1 else 3 * n + 1
    return buf[:k].copy()


def permute(a, k, out, count):
    if k == len(a):
        out[count] = a
        return count + 1
    for i in range(k, len(a)):
        a[k], a[i] = a[i], a[k]
        count = permute(a, k + 1, out, count)
        a[k], a[i] = a[i], a[k]
    return count


def perms(n):
    out = np.zeros((math.factorial(n), n), np.int32)
    permute(np.arange(n), 0, out, 0)
    return out


def det(m):
    n = len(m)
    if n == 1:
        return m[0, 0]
    total = 0
    for c in range(n):
        sub = np.empty((n - 1, n - 1))
        sub[:, :c] = m[1:, :c]
        sub[:, c:] = m[1:, c + 1 :]
        total += (-1) ** c * m[0, c] * det(sub)
    return total
