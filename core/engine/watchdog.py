"""Ends a worker that passes a limit or whose result nobody wants any more."""

import sys
import threading
import time
from contextlib import suppress

import psutil

from .. import limits
from ..trace.failure import Failure
from .processes import Worker
from .scratch import is_overfull
from .verdicts import OUT_OF_MEMORY, SCRATCH_FULL, TOO_MANY_THREADS

_CHECK_EVERY = 0.05
_LOWEST_PRIORITY = getattr(psutil, "IDLE_PRIORITY_CLASS", 19) if sys.platform == "win32" else 19
# Processor seconds after which a run makes way for other people's short ones.
_LONG_RUN = 0.25
# Replies count as written, and files may be written over a few times.
_MOST_WRITTEN = limits.TRACE + 5 * limits.SCRATCH


def over_limit(kind: str, message: str) -> Failure:
    return Failure(type=kind, message=message, limit=True)


class Watchdog(threading.Thread):
    def __init__(self, worker: Worker, cpu_limit: limits.Limit, cancel: threading.Event) -> None:
        super().__init__(daemon=True)
        self.verdict: Failure | None = None
        self.demoted = False
        self._worker, self._cpu_limit, self._cancel = worker, cpu_limit, cancel
        self._finished = threading.Event()
        self._started_at = time.monotonic()
        self._cpu_at_start = worker.cpu_seconds()
        self._written_at_start = self._written()

    def run(self) -> None:
        with suppress(psutil.Error):  # the worker died; its reader reports that
            while not self._finished.wait(_CHECK_EVERY):
                if verdict := self._check():
                    self.verdict = verdict
                    self._worker.process.kill()
                    return

    def finish(self) -> None:
        self._finished.set()
        self.join()

    def _written(self) -> int:
        """Counts also what goes into a deleted file, which no look at the folder finds."""
        with suppress(AttributeError, ValueError, psutil.Error):  # only Linux keeps this count
            return int(self._worker.process.io_counters().write_chars)
        return 0

    def _check(self) -> Failure | None:
        cpu = self._worker.cpu_seconds() - self._cpu_at_start
        if self._cancel.is_set():
            return over_limit("Cancelled", "A newer edit replaced this run.")
        if cpu > self._cpu_limit:
            return over_limit(
                "TimeLimit", f"The run computed for longer than the limit of {self._cpu_limit.text}."
            )
        if time.monotonic() - self._started_at > limits.WALL_TIME:
            return over_limit("TimeLimit", f"The run took longer than the limit of {limits.WALL_TIME.text}.")
        if self._worker.memory_added() > limits.MEMORY:
            return over_limit("MemoryError", OUT_OF_MEMORY)
        if self._worker.process.num_threads() > limits.THREADS:
            return over_limit("LimitExceeded", TOO_MANY_THREADS)
        if is_overfull(self._worker.scratch) or self._written() - self._written_at_start > _MOST_WRITTEN:
            return over_limit("LimitExceeded", SCRATCH_FULL)
        if cpu > _LONG_RUN and not self.demoted:
            self.demoted = True
            self._worker.process.nice(_LOWEST_PRIORITY)
        return None
