"""Starts and ends worker processes: forked from a warm one on Linux, started afresh elsewhere."""

import os
import socket
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, Protocol

import psutil

# A private package name leaves `core` free for a user's own modules.
_BOOT = """
import gc, importlib, importlib.util, sys
gc.disable()
spec = importlib.util.spec_from_file_location("_playground", sys.argv[1])
sys.modules[spec.name] = importlib.util.module_from_spec(spec)
importlib.import_module("_playground.engine.worker").main(sys.argv[2])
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


class Worker:
    def __init__(self, pid: int, jobs: IO[bytes], replies: IO[bytes], end: Callable[[], int]) -> None:
        self.jobs, self.replies = jobs, replies
        self.jobs_done = 0
        self.process = psutil.Process(pid)
        self._end = end
        self._memory_at_start: int | None = None

    def wait_until_ready(self) -> None:
        if self._memory_at_start is None:
            if self.replies.readline() != b"ready\n":
                raise ChildProcessError("a worker did not start")
            self._memory_at_start = self.process.memory_info().rss

    def memory_added(self) -> int:
        return int(self.process.memory_info().rss - (self._memory_at_start or 0))

    def cpu_seconds(self) -> float:
        times = self.process.cpu_times()
        return times.user + times.system

    def close(self) -> int:
        """End the process and return its exit status."""
        status = self._end()
        for stream in (self.jobs, self.replies):
            with suppress(OSError):
                stream.close()
        return status


class Launcher(Protocol):
    def launch(self) -> Worker: ...


def _start(mode: str, stdin: Any, stdout: Any) -> "subprocess.Popen[bytes]":
    package = Path(__file__).parents[1] / "__init__.py"
    return subprocess.Popen(
        [sys.executable, "-P", "-c", _BOOT, str(package), mode],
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
            self._parent = _start("fork", theirs, subprocess.DEVNULL)

    def launch(self) -> Worker:
        ours, theirs = socket.socketpair()
        with self._lock, ours, theirs:
            if self._parent.poll() is not None:
                self._control.close()
                self._restart()
            control = self._control
            socket.send_fds(control, [b"fork"], [theirs.fileno()])
            answer = control.recv(32)
            if not answer:
                raise ChildProcessError("a worker did not start")
            process = psutil.Process(int(answer))
            return Worker(
                process.pid, ours.makefile("wb"), ours.makefile("rb"), lambda: self._end(control, process)
            )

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
        self._spare = _start("single", subprocess.PIPE, subprocess.PIPE)

    def launch(self) -> Worker:
        with self._lock:
            process, self._spare = self._spare, _start("single", subprocess.PIPE, subprocess.PIPE)
        assert process.stdin and process.stdout

        def end() -> int:
            process.kill()
            return process.wait()

        return Worker(process.pid, process.stdin, process.stdout, end)


_shared: Launcher | None = None
_shared_lock = threading.Lock()


def shared_launcher() -> Launcher:
    """This process's launcher. The first call starts warming it and returns at once."""
    global _shared
    with _shared_lock:
        # Forking without exec is unsafe on macOS and missing on Windows.
        _shared = _shared or (Forker() if sys.platform == "linux" else Spawner())
        return _shared
