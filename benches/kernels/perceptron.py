"""Two dense layers with a smooth rectifier between them."""

import numpy as np


def kernel(x, first, bias, second):
    z = x @ first + bias
    bent = np.tanh(np.float32(0.7978846) * (z + np.float32(0.044715) * z * z * z))
    return (np.float32(0.5) * z * (np.float32(1) + bent)) @ second
