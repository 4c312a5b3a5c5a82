"""Which of many like calls get a close look."""

from collections import Counter
from collections.abc import Hashable

from ... import limits


class Sampler:
    def __init__(self) -> None:
        self._calls: Counter[Hashable] = Counter()

    def takes(self, what: Hashable) -> bool:
        """The first few, then each power of two, so that the cost of all stays near that of the last."""
        self._calls[what] += 1
        count = self._calls[what]
        return count <= limits.PROBED_CALLS or count.bit_count() == 1
