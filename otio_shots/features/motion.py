"""How much of a change remains once motion is allowed for, block by block.

Arrays here have time as their last axis, so that each NumPy call runs over long contiguous stretches.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from otio_shots.values import Floats

# Texture is stored within plus or minus this, so that nine rows of differences add up within a byte.
_TEXTURE_LIMIT = 14
_TEXTURE_UNIT = 8


@cache
def _gaussian(size: int, sigma: float) -> Floats:
    weights = np.exp(-0.5 * ((np.arange(size)[:, None] - np.arange(size)) / sigma) ** 2)
    weights[weights < 1e-4] = 0
    return np.asarray(weights / weights.sum(1, keepdims=True), np.float32)


def blur(planes: Floats, sigma: float) -> Floats:
    height, width, _ = planes.shape
    columns = (_gaussian(height, sigma) @ planes.reshape(height, -1)).reshape(planes.shape)
    return np.asarray(_gaussian(width, sigma) @ columns)


def shrink(planes: Floats) -> Floats:
    rows = planes[::2] + planes[1::2]
    return np.asarray((rows[:, ::2] + rows[:, 1::2]) * np.float32(0.25))


class Match(NamedTuple):
    """`costs` has shape (shifts, blocks, time), with no shift in the middle; `energy` is (blocks, time)."""

    costs: Floats
    energy: Floats


class Texture:
    """The fine structure of pictures, with brightness and local contrast taken out."""

    def __init__(self, planes: Floats, block: tuple[int, int], reach: int):
        self._block, self._reach = block, reach
        self.detail = planes - blur(planes, 1.6)
        size = np.abs(self.detail)
        self.strength = size.mean((0, 1))
        # The floor keeps the noise of flat areas from passing for structure.
        local = blur(size, 2.5)
        local += 0.35 * self.strength + 0.3
        scaled = self.detail * np.float32(_TEXTURE_UNIT)
        scaled /= local
        self._texture = np.rint(scaled.clip(-_TEXTURE_LIMIT, _TEXTURE_LIMIT, out=scaled)).astype(np.int8)
        self.energy = self._block_means(np.abs(self._texture)[None])[0]

    def _block_means(self, sizes: NDArray[np.int8]) -> Floats:
        shifts, _, width, time = sizes.shape
        rows, columns = self._block
        strips = sizes.view(np.uint8).reshape(-1, rows, width * time).sum(1, dtype=np.uint8)
        sums = strips.reshape(shifts, -1, columns, time).sum(2, dtype=np.uint16)
        return np.asarray(sums * np.float32(1 / (rows * columns * _TEXTURE_UNIT)))

    def match(self, lag: int, start: int, *, still: bool = False) -> Match:
        """Compare each picture from `start` on with the one `lag` before, at every shift within reach."""
        height, width, time = self._texture.shape
        reach = 0 if still else self._reach
        now = np.ascontiguousarray(self._texture[..., start:])
        before = self._texture[..., start - lag : time - lag]
        padded = before.take(np.arange(-reach, height + reach), 0, mode="clip").take(
            np.arange(-reach, width + reach), 1, mode="clip"
        )
        differences = np.subtract(sliding_window_view(padded, now.shape)[:, :, 0], now, order="C")
        costs = self._block_means(np.abs(differences, out=differences).reshape(-1, *now.shape))
        return Match(costs, self.energy[:, start:] + self.energy[:, start - lag : time - lag])
