"""Settings of the server's process that Streamlit has no option for. docs/speed.md has their effect."""

import gc
import os
import socket
import sys
import time
from contextlib import suppress
from functools import cache

import psutil

_COLLECT_EVERY_SECONDS = 60
_collected_at = time.monotonic()


@cache
def tune_process() -> None:
    # Everything loaded so far lives for good, so no collection need look at it again.
    gc.freeze()
    gc.set_threshold(20_000, 10, 10)
    # A request gives up the interpreter dozens of times, and waits this long each time behind a long one.
    sys.setswitchinterval(0.0005)
    _send_without_delay()


def collect_now_and_then() -> None:
    """A closed tab's traces sit in reference cycles, which only a full collection frees."""
    global _collected_at
    if time.monotonic() - _collected_at > _COLLECT_EVERY_SECONDS:
        _collected_at = time.monotonic()
        gc.collect()


def _send_without_delay() -> None:
    """Streamlit's socket leaves Nagle's algorithm on, which holds many replies back for 40 ms."""
    with suppress(psutil.Error, OSError):
        for connection in psutil.Process().net_connections("tcp"):
            if connection.fd >= 0:  # unknown on Windows
                with socket.socket(fileno=os.dup(connection.fd)) as line:
                    line.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
