"""A rolling buffer of fixed size."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray


class RollingBuffer:
    """Keeps the newest `capacity` rows of an endless series, addressed by their place in the series."""

    def __init__(self, capacity: int):
        self._capacity = capacity
        self._rows: NDArray[Any] = np.empty(0)
        self._count = 0

    def __len__(self) -> int:
        return self._count

    def extend(self, rows: NDArray[Any]) -> None:
        if not self._count:
            self._rows = np.empty((self._capacity, *rows.shape[1:]), rows.dtype)
        self._rows[np.arange(self._count, self._count + len(rows)) % self._capacity] = rows
        self._count += len(rows)

    def at(self, places: ArrayLike) -> NDArray[Any]:
        """Return a copy of those rows. The series goes on with its first and last row past its ends."""
        clipped = np.minimum(np.maximum(places, 0), self._count - 1)
        if clipped.min() < self._count - self._capacity:
            raise IndexError(f"row {clipped.min()} has left the buffer")
        return np.asarray(self._rows.take(clipped % self._capacity, axis=0))

    def between(self, start: int, end: int) -> NDArray[Any]:
        return self.at(np.arange(start, end))
