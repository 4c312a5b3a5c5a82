"""Runs one job inside a worker, recorded."""

import linecache
import random
import sys
from contextlib import redirect_stderr, redirect_stdout
from types import ModuleType
from typing import IO

from .. import limits
from . import internals
from .freezer import Freezer
from .job import Job
from .outbox import Outbox, printed
from .places import Places
from .probes import ProbingRecorder
from .recorder import Recorder


def execute(job: Job, line: IO[bytes]) -> None:
    places = Places()
    outbox = Outbox(line, Freezer(user_modules={"__main__"}))
    stdout, stderr = printed(outbox, "stdout"), printed(outbox, "stderr")
    recorder = (ProbingRecorder if job.probes else Recorder)(outbox, places)
    random.seed(job.seed)
    # Type hints are resolved through sys.modules.
    module, worker_main = ModuleType("__main__"), sys.modules["__main__"]
    sys.modules["__main__"] = module
    try:
        with internals.recording(recorder), redirect_stdout(stdout), redirect_stderr(stderr):
            for cell in job.cells:
                places.files[cell.name] = cell.name
                linecache.cache[cell.name] = (0, None, cell.source.splitlines(keepends=True), cell.name)
                exec(compile(cell.source, cell.name, "exec", dont_inherit=True), vars(module))
    except MemoryError as error:
        message = f"The run needed more memory than the limit of {limits.MEMORY.text}."
        outbox.send("error", **places.failure(error) | {"message": message, "limit": True})
    except Exception as error:
        outbox.send("error", **places.failure(error))
    finally:
        sys.modules["__main__"] = worker_main
    stdout.flush()
    stderr.flush()
    recorder.script_ended()
    outbox.send("done")
