"""What one browser tab's runs have produced. Only a cache: losing it loses nothing."""

import threading
import time
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from typing import Any, TypeVar

from core.engine.job import Job
from core.engine.pool import Cancelled

T = TypeVar("T")


class Work:
    """One job, and everything computed from it. Each result is computed once, whoever asks."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self.cancel = threading.Event()
        self.seconds: dict[Hashable, float] = {}
        self._results: dict[Hashable, Future[Any]] = {}

    def get(self, name: Hashable, compute: Callable[[], T]) -> T:
        mine: Future[T] = Future()
        future: Future[T] = self._results.setdefault(name, mine)
        if future is mine:
            started = time.monotonic()
            try:
                value = compute()
            except BaseException as error:
                del self._results[name]
                future.set_exception(error)
            else:
                self.seconds[name] = time.monotonic() - started
                future.set_result(value)
        return future.result()

    def ready(self, name: Hashable) -> Any:
        future = self._results.get(name)
        return future.result() if future and future.done() else None


class Session:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._newest = 0
        self._work: Work | None = None

    def work(self, job: Job, request_number: int) -> Work:
        """A newer request for another job cancels the older one's runs."""
        with self._lock:
            if self._work is None or self._work.job != job:
                if request_number < self._newest:
                    raise Cancelled
                if self._work:
                    self._work.cancel.set()
                self._work = Work(job)
            self._newest = max(self._newest, request_number)
            return self._work

    def forget_if_finished(self) -> None:
        """So that Run runs again, while a request that is sent twice does not start over."""
        with self._lock:
            if self._work and self._work.ready("trace") is not None:
                self._work.cancel.set()
                self._work = None

    def has_started(self, job: Job) -> bool:
        return self._work is not None and self._work.job == job
