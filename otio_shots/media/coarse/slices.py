"""Where in the picture a ProRes or DNx frame spends its bits, read from its tables without decoding."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from otio_shots.values import Floats, Pixels


def _number(data: Pixels, at: int, size: int) -> int:
    return int.from_bytes(data[at : at + size].tobytes())


def _table(data: Pixels, at: int, count: int, size: int) -> NDArray[np.int64]:
    return np.frombuffer(data, f">u{size}", count, at).astype(np.int64)


def _prores(data: Pixels) -> NDArray[np.int64]:
    """The size and the quantiser of each slice of the first picture. SMPTE RDD 36, section 5."""
    picture = 8 + _number(data, 8, 2)
    table, count = picture + int(data[picture] >> 3), _number(data, picture + 5, 2)
    sizes = _table(data, table, count, 2)
    starts = table + 2 * count + np.cumsum(sizes) - sizes
    if data[4:8].tobytes() != b"icpf" or not np.isin(data[starts] >> 3, range(6, 13)).all():
        raise ValueError
    return np.concatenate([sizes, data[starts + 1]])


def _dnx(data: Pixels) -> NDArray[np.int64]:
    """The size of each row of macroblocks, from the scan indices. SMPTE ST 2019-1, section 7."""
    starts = _table(data, 0x170, _number(data, 0x16C, 2), 4)
    words = data[: starts[-1] // 8 * 8].view(np.uint64)[128:]
    # Coded rows hold no long run of zeros, but a hole does.
    if (np.diff(starts) <= 0).any() or not (words[:-1:16] | words[1::16]).all():
        raise ValueError
    return np.diff(starts)


_READERS: dict[str, Callable[[Pixels], NDArray[np.int64]]] = {"prores": _prores, "dnxhd": _dnx}
CODECS = tuple(_READERS)


def spending(codec: str, data: memoryview) -> Floats | None:
    """Return logarithms that change where the picture does, or None if the frame is not sound."""
    try:
        amounts = _READERS[codec](np.frombuffer(data, np.uint8))
    except ValueError, IndexError:
        return None
    return np.log1p(amounts, dtype=np.float32) if len(amounts) > 8 else None
