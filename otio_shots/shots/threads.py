"""Keeping NumPy's matrix products on the calling thread."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from threading import Lock

from threadpoolctl import ThreadpoolController

_controller = cache(ThreadpoolController)
_limiting = Lock()


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """Our products are small, and between them BLAS's threads spin on the cores that decode.

    The limit may hold for the whole process. A second thread would take it for the value to restore.
    """
    with ExitStack() as stack:
        if _limiting.acquire(blocking=False):
            stack.callback(_limiting.release)
            stack.enter_context(_controller().limit(limits=1, user_api="blas"))
        yield
