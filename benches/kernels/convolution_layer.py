"""A convolutional layer with a rectifier, as explicit loops."""

import numpy as np


def kernel(image, weights, bias):
    filters, channels, height, width = weights.shape
    rows, columns = image.shape[1] - height + 1, image.shape[2] - width + 1
    out = np.empty((filters, rows, columns), np.float32)
    for f in range(filters):
        for y in range(rows):
            for x in range(columns):
                total = bias[f]
                for c in range(channels):
                    for dy in range(height):
                        for dx in range(width):
                            total += image[c, y + dy, x + dx] * weights[f, c, dy, dx]
                out[f, y, x] = max(total, np.float32(0))
    return out
