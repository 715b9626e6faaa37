"""A test picture with gradients, edges and some noise."""

import numpy as np


def draw(width, height, shift=0):
    """Returns 8-bit rows of three channels. `shift` moves the content to the left."""
    y, x = np.mgrid[:height, :width + 16]
    waves = [np.sin(x / 17) * np.cos(y / 23), np.sin((x + y) / 31), np.cos(np.hypot(x - 100, y - 80) / 9)]
    tiles = (x // 40 + y // 30) % 2
    noise = np.random.default_rng(1).normal(0, 4, (*x.shape, 3))
    whole = np.clip(100 + 60 * np.dstack(waves) + 60 * tiles[..., None] + noise, 0, 255).astype(np.uint8)
    return np.ascontiguousarray(whole[:, shift:shift + width])
