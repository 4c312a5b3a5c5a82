"""Runs jobs on warm workers and returns their traces."""

import tempfile
import threading
from contextlib import nullcontext, suppress
from functools import cache

import psutil

from .. import limits
from ..errors import Refused
from ..trace.failure import Failure
from ..trace.model import Trace
from ..trace.reader import BadReply, TraceReader
from .confinement.check import HOLDS, check_job
from .job import Job
from .processes import CannotConfine, Launcher, Worker, shared_launcher
from .watchdog import Watchdog, over_limit

# A worker for drawn graphs is replaced before Python's caches, or one big run, make it heavy.
_JOBS_PER_WORKER = 500
_HEAVY = 60 * limits.MB


class Cancelled(Exception):
    """The caller withdrew the job."""


class Pool:
    def __init__(self, launcher: Launcher) -> None:
        self._launcher = launcher
        self._idle: list[Worker] = []
        self._workers = threading.Semaphore(limits.WORKERS)
        self._script_workers = threading.Semaphore(limits.SCRIPT_WORKERS)
        self._queue = threading.Semaphore(limits.QUEUE)
        self._checking = threading.Lock()
        self._confines: bool | None = None

    def can_confine(self) -> bool:
        """Whether a worker that tried to get out was stopped. Found out once."""
        try:
            return self._check_once()
        except (OSError, psutil.Error):  # no worker started, so the next call tries again
            return False

    def _check_once(self) -> bool:
        with self._checking:
            if self._confines is None:
                try:
                    worker = self._start(confine=True)
                except CannotConfine:
                    self._confines = False
                else:
                    with tempfile.TemporaryDirectory() as folder:
                        trace = self._run(worker, check_job(folder), threading.Event())
                    if trace.error and trace.error.limit:
                        raise ChildProcessError("the check of confinement was cut short")
                    self._confines = trace.stdout == HOLDS
            return self._confines

    def run(self, job: Job, cancel: threading.Event | None = None, allow_unconfined: bool = False) -> Trace:
        """`allow_unconfined` is for the person who started the program. It never lifts confinement."""
        cancel = cancel or threading.Event()
        if not self._queue.acquire(blocking=False):
            raise Refused(f"The server is busy: {limits.QUEUE.text} are waiting. Try again in a moment.")
        try:
            confine = self._check_once()
            if job.kind == "script" and not (confine or allow_unconfined):
                raise Refused(
                    "This system cannot confine code, so only the person who started the program can run it."
                )
            with self._script_workers if job.kind == "script" else nullcontext(), self._workers:
                trace = None if cancel.is_set() else self._run(self._take(job, confine), job, cancel)
        except (OSError, psutil.Error) as error:
            raise Refused(f"No worker process could be started: {error}.") from error
        finally:
            self._queue.release()
        if trace is None or cancel.is_set():
            raise Cancelled
        return trace

    def _take(self, job: Job, confine: bool) -> Worker:
        # A script gets a process that has seen nobody else's work.
        with suppress(IndexError):
            while job.kind == "drawn":
                worker = self._idle.pop()
                with suppress(psutil.Error):
                    if worker.process.status() != psutil.STATUS_ZOMBIE:
                        return worker
                worker.close()
        return self._start(confine=confine)

    def _start(self, *, confine: bool) -> Worker:
        worker = self._launcher.launch(confine=confine)
        worker.wait_until_ready()
        return worker

    def _run(self, worker: Worker, job: Job, cancel: threading.Event) -> Trace:
        reader = TraceReader()
        watchdog = Watchdog(worker, limits.DRAWN_CPU if job.kind == "drawn" else limits.SCRIPT_CPU, cancel)
        watchdog.start()
        try:
            failure = _exchange(worker, job, reader)
        except BaseException:
            worker.close()
            raise
        finally:
            watchdog.finish()
        if (
            reader.done
            and job.kind == "drawn"
            and not (watchdog.demoted or watchdog.verdict or _worn(worker))
        ):
            self._idle.append(worker)
            return reader.finish()
        status = worker.close()
        if reader.done:
            return reader.finish()
        died = over_limit("WorkerExit", f"The run's process ended before the run did (exit status {status}).")
        return reader.finish(watchdog.verdict or failure or died)


def _exchange(worker: Worker, job: Job, reader: TraceReader) -> Failure | None:
    worker.jobs_done += 1
    try:
        worker.jobs.write(job.model_dump_json().encode() + b"\n")
        worker.jobs.flush()
        while not reader.done:
            line = worker.replies.readline(limits.TRACE + 1)
            if not line.endswith(b"\n") and len(line) <= limits.TRACE:
                break
            reader.feed(line)
    except BadReply as error:
        return over_limit("LimitExceeded", str(error))
    except OSError:
        pass  # the worker died, which the caller reports
    return None


def _worn(worker: Worker) -> bool:
    with suppress(psutil.Error):
        return worker.jobs_done >= _JOBS_PER_WORKER or worker.memory_added() > _HEAVY
    return True


@cache
def shared_pool() -> Pool:
    return Pool(shared_launcher())
