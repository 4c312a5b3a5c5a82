import gc
import time
from concurrent.futures import ThreadPoolExecutor

from core.compiling import parsed


class _Yields:
    """Garbage whose finalizer lets another thread in while a tree is being built."""

    def __init__(self):
        self.cycle = self

    def __del__(self):
        time.sleep(0.001)


def _parse_amid_garbage(depth):
    if depth:
        return _parse_amid_garbage(depth - 1)
    _Yields()
    return len(parsed("x = [1, 2, 3]\n" * 300).body)


def test_many_threads_can_parse_at_once():
    gc.collect()
    with ThreadPoolExecutor(4) as threads:
        assert set(threads.map(_parse_amid_garbage, range(40))) == {300}
