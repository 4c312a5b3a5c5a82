"""The worker's end of the line. Every event goes out at once, so a killed run keeps its steps."""

import io
import json
from collections.abc import Callable
from typing import IO, Any

from .. import limits
from .freezer import Freezer

_encode = json.JSONEncoder(ensure_ascii=False, check_circular=False, separators=(",", ":")).encode


class Outbox:
    def __init__(self, line: IO[bytes], freezer: Freezer) -> None:
        self.freezer = freezer
        # Never held while a reducer runs, which may wait for a thread that prints or runs a graph.
        self.lock = freezer.lock
        # Once the user's code has ended, what its functions print in the probes is not its output.
        self.muted = False
        self.on_run: Callable[[], None] = lambda: None
        self._line = line

    def send(self, event: str, /, **fields: Any) -> None:
        with self.lock:
            text = _encode([event, self.freezer.take_entries(), fields])
            self._line.write(text.encode(errors="replace") + b"\n")
            self._line.flush()
        if event == "run":
            self.on_run()


class _Printed(io.RawIOBase):
    def __init__(self, outbox: Outbox, stream: str, room: int) -> None:
        self._outbox, self._stream, self._room = outbox, stream, room

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        """For libraries that ask. A worker's real one leads nowhere."""
        return 1 if self._stream == "stdout" else 2

    def write(self, data: Any) -> int:
        if not self._outbox.muted and self._room > 0:
            text = bytes(data[: self._room]).decode(errors="replace")
            self._room -= len(data)
            self._outbox.send("print", stream=self._stream, text=text)
        return len(data)


def printed(outbox: Outbox, stream: str, *, may_flood: bool) -> io.TextIOWrapper:
    """A stand-in for `sys.stdout` or `sys.stderr`. Only with `may_flood` can it pass the limit on output."""
    raw: Any = _Printed(outbox, stream, 4 * limits.OUTPUT + 4 if may_flood else limits.OUTPUT // 2)
    return io.TextIOWrapper(raw, encoding="utf-8", errors="replace", newline="\n", line_buffering=True)
