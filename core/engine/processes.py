"""Starts and ends worker processes: forked from a warm one on Linux, started afresh elsewhere."""

import json
import os
import socket
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from typing import IO, Any, Protocol

import psutil

from .scratch import make_scratch, remove_scratch

# A private package name leaves `core` free for a user's own modules.
_BOOT = """
import gc, importlib, importlib.util, sys
gc.disable()
spec = importlib.util.spec_from_file_location("_playground", sys.argv[1])
sys.modules[spec.name] = importlib.util.module_from_spec(spec)
importlib.import_module("_playground.engine.worker").main(*sys.argv[2:])
"""
# All that a worker learns of the server's environment, which may hold secrets.
_PASSED_ON = ("PYTHONPATH", "PYTHONHOME", "PYTHONUSERBASE", "LD_LIBRARY_PATH", "SYSTEMROOT", "APPDATA")
_SETTINGS = {
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    "LANGSMITH_TRACING": "false",
    "MALLOC_ARENA_MAX": "2",
    "OPENBLAS_NUM_THREADS": "1",
}


class CannotConfine(ChildProcessError):
    """A worker that was to be confined could not be, and ended without reading a job."""


class Worker:
    def __init__(
        self, pid: int, jobs: IO[bytes], replies: IO[bytes], scratch: str, end: Callable[[], int]
    ) -> None:
        self.jobs, self.replies, self.scratch = jobs, replies, scratch
        self.jobs_done = 0
        self.process = psutil.Process(pid)
        self._end = end
        self._memory_at_start = 0

    def wait_until_ready(self) -> None:
        greeting = self.replies.readline().decode()
        if greeting != "ready\n":
            self.close()
            raise CannotConfine(greeting.strip()) if greeting else ChildProcessError("a worker did not start")
        self._memory_at_start = self.process.memory_info().rss

    def memory_added(self) -> int:
        return int(self.process.memory_info().rss - self._memory_at_start)

    def cpu_seconds(self) -> float:
        times = self.process.cpu_times()
        return times.user + times.system

    def close(self) -> int:
        """End the process and return its exit status."""
        status = self._end()
        for stream in (self.jobs, self.replies):
            with suppress(OSError):
                stream.close()
        remove_scratch(self.scratch)
        return status


class Launcher(Protocol):
    def launch(self, *, confine: bool) -> Worker: ...


def _start(stdin: Any, stdout: Any, *arguments: str) -> "subprocess.Popen[bytes]":
    package = Path(__file__).parents[1] / "__init__.py"
    return subprocess.Popen(
        [sys.executable, "-P", "-c", _BOOT, str(package), *arguments],
        stdin=stdin,
        stdout=stdout,
        env={name: os.environ[name] for name in _PASSED_ON if name in os.environ} | _SETTINGS,
        start_new_session=True,  # Ctrl-C is the server's; workers end when their line closes
    )


class Forker:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._restart()

    def _restart(self) -> None:
        self._control, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        with theirs:
            self._parent = _start(theirs, subprocess.DEVNULL, "fork")

    def launch(self, *, confine: bool) -> Worker:
        ours, theirs = socket.socketpair()
        with self._lock, ours, theirs, ExitStack() as on_failure:
            if self._parent.poll() is not None:
                self._control.close()
                self._restart()
            control, scratch = self._control, make_scratch()
            on_failure.callback(remove_scratch, scratch)
            socket.send_fds(control, [json.dumps([scratch, confine]).encode()], [theirs.fileno()])
            answer = control.recv(32)
            if not answer:
                raise ChildProcessError("a worker did not start")
            process = psutil.Process(int(answer))
            on_failure.pop_all()
            end = partial(self._end, control, process)
            return Worker(process.pid, ours.makefile("wb"), ours.makefile("rb"), scratch, end)

    def _end(self, control: socket.socket, process: psutil.Process) -> int:
        with self._lock, suppress(OSError, ValueError):
            control.send(b"%d" % process.pid)
            return int(control.recv(32))
        with suppress(psutil.Error):  # its parent has died
            process.kill()
        return -9


class Spawner:
    """Keeps one process warming up, since each takes about a second to import LangGraph."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._spare = self._spawn()

    def _spawn(self) -> Worker:
        scratch = make_scratch()
        process = _start(subprocess.PIPE, subprocess.PIPE, "single", scratch, str(os.getpid()))
        assert process.stdin and process.stdout

        def end() -> int:
            process.kill()
            return process.wait()

        return Worker(process.pid, process.stdin, process.stdout, scratch, end)

    def launch(self, *, confine: bool) -> Worker:
        if confine:
            raise CannotConfine("only a forked worker on Linux can be confined")
        with self._lock:
            worker, self._spare = self._spare, self._spawn()
        return worker


_shared: Launcher | None = None
_shared_lock = threading.Lock()


def shared_launcher() -> Launcher:
    """This process's launcher. The first call starts warming it and returns at once."""
    global _shared
    with _shared_lock:
        # Forking without exec is unsafe on macOS and missing on Windows.
        _shared = _shared or (Forker() if sys.platform == "linux" else Spawner())
        return _shared
