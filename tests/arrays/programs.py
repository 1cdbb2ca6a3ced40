"""Small programs in the style of everyday NumPy code. `test_programs.py` compiles them."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

BLUR = np.outer(np.hanning(5), np.hanning(5))


def softmax(x, axis=-1):
    e = np.exp(x - np.max(x, axis=axis, keepdims=True))
    return e / e.sum(axis=axis, keepdims=True)


def train(x, labels, first, second):
    n, bias, loss = len(x), np.zeros((1, first.shape[1])), 0
    for _ in range(4):
        hidden = np.maximum(0, np.dot(x, first) + bias)
        error = softmax(hidden.dot(second))
        loss = -np.log(error[range(n), labels]).mean()
        error[np.arange(n), labels] -= 1
        back = error @ second.T
        back[hidden <= 0] = 0
        second -= 0.01 * hidden.T @ error
        first -= 0.01 * x.T.dot(back)
        bias -= 0.01 * np.sum(back, axis=0, keepdims=True)
    return loss


def k_means(points, k):
    centres, labels = points[:k].copy(), np.zeros(len(points), dtype=int)
    while True:
        nearest = ((points[:, None, :] - centres[None, :, :]) ** 2).sum(axis=2).argmin(axis=1)
        if np.array_equal(nearest, labels):
            return centres, np.bincount(labels)
        labels = nearest
        for j in range(k):
            centres[j] = points[labels == j].mean(axis=0)


def gravity(positions, masses):
    x, y = positions[:, 0:1], positions[:, 1:2]
    dx, dy = x.T - x, y.T - y
    inverse = dx**2 + dy**2
    inverse[inverse > 0] = inverse[inverse > 0] ** -1.5
    return np.hstack(((dx * inverse) @ masses, (dy * inverse) @ masses))


def minmod(a, b):
    return np.where(a * b > 0, np.sign(a) * np.minimum(np.abs(a), np.abs(b)), 0)


def flux(state):
    density, momentum, energy = state
    speed = momentum / density
    pressure = 0.4 * (energy - 0.5 * density * speed**2)
    return np.array([momentum, momentum * speed + pressure, (energy + pressure) * speed])


def shock_tube(state, steps):
    for _ in range(steps):
        cells = np.pad(state, ((0, 0), (2, 2)), mode="edge")
        slopes = minmod(cells[:, 1:-1] - cells[:, :-2], cells[:, 2:] - cells[:, 1:-1])
        left, right = (cells[:, 1:-1] + slopes / 2)[:, :-1], (cells[:, 1:-1] - slopes / 2)[:, 1:]
        state = state - 0.01 * np.diff(0.5 * (flux(left) + flux(right)) - (right - left), axis=1)
    return state


def life(board, steps):
    for _ in range(steps):
        around = sum(np.roll(board, (i, j), (0, 1)) for i in (-1, 0, 1) for j in (-1, 0, 1)) - board
        board = ((around == 3) | ((board == 1) & (around == 2))).astype(np.uint8)
    return board


def escape_times(width, height):
    y, x = np.ogrid[-1.4 : 1.4 : height * 1j, -2 : 0.8 : width * 1j]
    z = c = x + y * 1j
    times = np.full(z.shape, 20)
    for i in range(20):
        z = z**2 + c
        escaped = abs(z) > 2
        times[escaped & (times == 20)] = i
        z[escaped] = 2
    return times


def enhance(picture):
    grey = np.dot(picture[..., :3], [0.299, 0.587, 0.114])
    smooth = np.einsum("ijkl,kl->ij", sliding_window_view(np.pad(grey, 2, "reflect"), (5, 5)), BLUR)
    counts, edges = np.histogram(smooth, bins=8)
    return np.interp(smooth, edges[:-1], counts.cumsum() / counts.sum())


def fft(x):
    n = len(x)
    if n == 1:
        return x
    even, odd = fft(x[::2]), fft(x[1::2]) * np.exp(-2j * np.pi * np.arange(n // 2) / n)
    return np.concatenate([even + odd, even - odd])


def risk(shocks, spot):
    paths = spot * np.exp(np.cumsum(0.0003 + 0.02 * shocks, axis=1))
    drawdowns = 1 - paths / np.maximum.accumulate(paths, axis=1)
    payoffs = np.maximum(paths.mean(axis=1) - spot, 0) * (paths.max(axis=1) < 1.1 * spot)
    return payoffs.std(ddof=1), np.percentile(drawdowns.max(axis=1), [50, 95])


def solve(matrix, right):
    n, rows = len(right), np.c_[matrix, right]
    for k in range(n):
        pivot = k + np.argmax(np.abs(rows[k:, k]))
        rows[[k, pivot]] = rows[[pivot, k]]
        rows[k + 1 :] -= np.outer(rows[k + 1 :, k] / rows[k, k], rows[k])
    x = np.zeros(n)
    for i in reversed(range(n)):
        x[i] = (rows[i, -1] - rows[i, i + 1 : n] @ x[i + 1 :]) / rows[i, i]
    return x


def vertex_normals(vertices, faces):
    corners = vertices[faces]
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    totals = np.zeros_like(vertices)
    np.add.at(totals, faces, normals[:, None])
    lengths = np.linalg.norm(totals, axis=1, keepdims=True)
    return np.divide(totals, lengths, out=np.zeros_like(totals), where=lengths != 0)
