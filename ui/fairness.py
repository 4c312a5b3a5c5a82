"""Threads share one interpreter, so a long render steps aside while other people's quick ones finish."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

_QUICK_SECONDS = 0.15
_PAUSE_SECONDS = 0.004
# When each request in progress began, by thread.
_began: dict[int, float] = {}


@contextmanager
def answering() -> Iterator[None]:
    _began[threading.get_ident()] = time.monotonic()
    try:
        yield
    finally:
        del _began[threading.get_ident()]


def make_way() -> None:
    """For long work to call often. A busy server slows that work, but never stops it."""
    recently = time.monotonic() - _QUICK_SECONDS
    if _began.get(threading.get_ident(), recently) < recently < max(list(_began.values()), default=0):
        time.sleep(_PAUSE_SECONDS)
