"""Puts up the walls in a newly forked worker, before it has a second thread or a job."""

import ctypes
import os
import signal
import sys
from contextlib import suppress

import psutil

from ... import limits

_PR_SET_PDEATHSIG = 1
confined = False


def prepare() -> None:
    """Does once, before any fork, what every worker would repeat. `confine` meets any failure again."""
    with suppress(Exception):
        from . import calls, files

        files.readable()
        calls.allowed_calls()


def end_with(parent: int) -> None:
    ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0)
    if os.getppid() != parent:
        os._exit(1)


def limit_resources() -> None:
    """Makes a huge allocation or file fail at once. Elsewhere only the server's watchdog limits them."""
    if sys.platform == "linux":
        import resource

        for kind, ceiling in (
            (resource.RLIMIT_DATA, psutil.Process().memory_info().data + limits.MEMORY),
            (resource.RLIMIT_FSIZE, limits.SCRATCH),
            (resource.RLIMIT_NOFILE, limits.OPEN_FILES),
            (resource.RLIMIT_CORE, 0),
        ):
            with suppress(ValueError):  # the system's own limit is lower
                resource.setrlimit(kind, (ceiling, ceiling))


def confine(scratch: str) -> None:
    """Raises if a wall cannot be put up."""
    global confined
    from . import calls, files

    if len(os.listdir("/proc/self/task")) != 1:
        raise RuntimeError("Landlock and seccomp would hold for one of this process's threads only")
    files.restrict_files(scratch)
    calls.allowed_calls().load()
    confined = True
