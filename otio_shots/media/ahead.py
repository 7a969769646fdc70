"""Decoding on a thread of its own, a little ahead of the analysis."""

from collections import deque
from collections.abc import Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import islice

_BATCH, _BATCHES = 8, 8


def ahead[T](items: Iterator[T]) -> Generator[T]:
    """Close the result before whatever `items` reads from."""
    pool = ThreadPoolExecutor(1)
    try:
        pending = deque(pool.submit(list, islice(items, _BATCH)) for _ in range(_BATCHES))
        while batch := pending.popleft().result():
            pending.append(pool.submit(list, islice(items, _BATCH)))
            yield from batch
    finally:
        pool.shutdown(cancel_futures=True)
