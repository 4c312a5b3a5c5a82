"""Finds the user's own line for a function, a call or an exception."""

import errno
import functools
import inspect
import socket
import traceback
from types import CodeType, FrameType
from typing import Any

from .confinement import walls
from .verdicts import OUT_OF_MEMORY, SCRATCH_FULL, TOO_MANY_THREADS

PlaceFields = dict[str, Any]
_LONGEST_MESSAGE = 4_000
_DEEPEST_CAUSE = 10


class Places:
    def __init__(self) -> None:
        # The name that code was compiled under, and the name the user knows it by.
        self.files: dict[str, str] = {}

    def _at(self, code: CodeType, line: int | None) -> PlaceFields | None:
        file = self.files.get(code.co_filename)
        return {"file": file, "line": line} if file and line else None

    def of_function(self, function: Any) -> PlaceFields | None:
        while isinstance(function, functools.partial):
            function = function.func
        if not inspect.isroutine(function) and callable(function):
            function = type(function).__call__
        code = getattr(inspect.unwrap(function), "__code__", None) if function else None
        return self._at(code, code.co_firstlineno) if code else None

    def of_caller(self, frame: FrameType | None) -> PlaceFields | None:
        while frame and frame.f_code.co_filename not in self.files:
            frame = frame.f_back
        return self._at(frame.f_code, frame.f_lineno) if frame else None

    def failure(self, error: BaseException) -> dict[str, Any]:
        """The fields of a Failure, placed at the deepest line that is the user's."""
        places = [self._at(frame.f_code, line) for frame, line in traceback.walk_tb(error.__traceback__)]
        if isinstance(error, SyntaxError) and error.filename in self.files and error.lineno:
            places.append({"file": self.files[error.filename], "line": error.lineno})
        fields: dict[str, Any] = {
            "type": type(error).__name__,
            "message": _message(error),
            "place": next(filter(None, reversed(places)), None),
        }
        if limit := _limit_met(error):
            fields |= {"message": limit, "limit": True}
        return fields


def _message(error: BaseException) -> str:
    try:
        message = str(error)[:_LONGEST_MESSAGE]
    except Exception:  # the user's own __str__
        return ""
    if isinstance(error, SystemExit):
        return f"The script called `sys.exit` with: {message}"
    if walls.confined and _was_denied(error):
        return f"{message}. Code runs confined here: no network, no other processes, no files but its own."
    return message


def _was_denied(error: BaseException | None) -> bool:
    for _ in range(_DEEPEST_CAUSE):
        if isinstance(error, PermissionError | socket.gaierror) and error.errno:
            return True
        error = None if error is None else error.__cause__ or error.__context__
    return False


def _limit_met(error: BaseException) -> str | None:
    if isinstance(error, MemoryError):
        return OUT_OF_MEMORY
    if type(error) is RuntimeError and _message(error) == "can't start new thread":
        return TOO_MANY_THREADS
    return SCRATCH_FULL if isinstance(error, OSError) and error.errno == errno.EFBIG else None
