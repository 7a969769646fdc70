from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from otio_shots.features.buffer import RollingBuffer
from otio_shots.features.ticks import Ticker
from otio_shots.values import Thumbnail

RATES = st.sampled_from([1, 8, 12, 15, Fraction(24000, 1001), 30, 48, 50, Fraction(60000, 1001), 120, 240])


@given(RATES, st.integers(1, 59))
def test_a_cut_keeps_its_frame_at_any_rate(rate, cut):
    ticker = Ticker(Fraction(rate))
    images = [np.full((72, 128, 3), 200 if frame >= cut else 50, np.uint8) for frame in range(60)]
    ticks = [tick for item in enumerate(images) for tick in ticker.push(Thumbnail(*item))] + ticker.finish(60)
    assert 20 <= ticker.rate < 40
    assert [tick.frame for tick in ticks] == sorted(tick.frame for tick in ticks)
    assert next(tick.frame for tick in ticks if tick.image[0, 0, 0] == 200) == cut


@given(st.lists(st.integers(1, 8), min_size=3, max_size=20))
def test_the_buffer_keeps_the_newest_rows(blocks):
    buffer = RollingBuffer(8)
    for size in blocks:
        buffer.extend(np.arange(len(buffer), len(buffer) + size))
    oldest = max(len(buffer) - 8, 0)
    assert list(buffer.between(oldest, len(buffer) + 1)) == [*range(oldest, len(buffer)), len(buffer) - 1]
    if oldest:
        with pytest.raises(IndexError):
            buffer.at(oldest - 1)
