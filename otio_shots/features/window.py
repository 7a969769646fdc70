"""The recent ticks that a shot detector may look at."""

import math

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike, NDArray

from otio_shots.features.buffer import RollingBuffer
from otio_shots.features.picture import dark_margins, grey, halve, inside_bars, is_black
from otio_shots.features.ticks import Tick
from otio_shots.values import Pixels

CAPACITY = 512
_HELD_BLACK_SECONDS = 0.25
# A margin is a bar once it has been dark in every one of this many ticks.
_BAR_MEMORY = 160


class Window:
    """Rolling buffers, one row for each tick, of pictures and what is known of them."""

    def __init__(self, rate: float):
        self.black_ticks = math.ceil(_HELD_BLACK_SECONDS * rate)
        self.frames = RollingBuffer(CAPACITY)
        self._black = RollingBuffer(CAPACITY)
        self.bars = RollingBuffer(CAPACITY)
        self._images = RollingBuffer(CAPACITY)
        self._halves = RollingBuffer(CAPACITY)
        self._margins = RollingBuffer(CAPACITY)

    def __len__(self) -> int:
        return len(self.frames)

    def extend(self, ticks: list[Tick]) -> None:
        start = len(self)
        images = np.stack([tick.image for tick in ticks])
        halves = halve(images)
        greys = grey(halves)
        self.frames.extend(np.array([tick.frame for tick in ticks]))
        self._black.extend(is_black(greys))
        self._images.extend(images)
        self._halves.extend(halves)
        self._margins.extend(dark_margins(greys))
        margins = self._margins.between(start - _BAR_MEMORY + 1, len(self))
        bars = sliding_window_view(margins, _BAR_MEMORY, axis=0).min(-1)
        # Coarse steps, so that the crop seldom moves; thin bars do no harm.
        self.bars.extend(bars // (2, 4) * (2, 4))

    def held_black(self, start: int, end: int) -> NDArray[np.bool_]:
        """Tell which ticks lie in black that lasts. It is certain once `black_ticks` more are known."""
        ticks = np.arange(start - self.black_ticks + 1, end + self.black_ticks - 1)
        black = self._black.at(ticks) & (ticks >= 0) & (ticks < len(self))
        run = np.ones(self.black_ticks, np.intp)
        return np.convolve(np.convolve(black, run, "valid") == self.black_ticks, run, "valid") > 0

    def frame(self, tick: int) -> int:
        return int(self.frames.at(tick))

    def images(self, ticks: ArrayLike, bars_at: int) -> Pixels:
        """Return those ticks at 128x72, all cropped to the bars known at one tick so that they compare."""
        return inside_bars(self._images.at(ticks), *2 * self.bars.at(bars_at))

    def halves(self, ticks: ArrayLike, bars_at: int | None = None) -> Pixels:
        """Like `images`, at 64x36; with their bars if no tick is given."""
        halves = self._halves.at(ticks)
        return halves if bars_at is None else inside_bars(halves, *self.bars.at(bars_at))
