"""Runs one job inside a worker, recorded."""

import random
import sys
from contextlib import redirect_stderr, redirect_stdout, suppress
from types import ModuleType
from typing import IO

from . import internals
from .freezer import Freezer
from .job import Job
from .outbox import Outbox, printed
from .own_modules import lay_out
from .places import Places
from .probes import ProbingRecorder
from .recorder import Recorder
from .script import Script, register

_RESERVE = 4_000_000


def execute(job: Job, line: IO[bytes]) -> None:
    places, user_modules = Places(), {"__main__"}
    outbox = Outbox(line, Freezer(user_modules=user_modules))
    # A drawn graph's printing is ours, so a large state must not fail it.
    stdout, stderr = (printed(outbox, name, may_flood=job.kind == "script") for name in ("stdout", "stderr"))
    recorder = (ProbingRecorder if job.probes else Recorder)(outbox, places)
    random.seed(job.seed)
    # Given back when a script fails, since it may have left no memory for saying so.
    reserve = bytes(_RESERVE if job.kind == "script" else 0)
    # Type hints are resolved through sys.modules.
    module, worker_main = ModuleType("__main__"), sys.modules["__main__"]
    sys.modules["__main__"] = module
    with redirect_stdout(stdout), redirect_stderr(stderr):
        try:
            with internals.recording(recorder):
                if job.kind == "script":
                    user_modules |= lay_out(job, module, places)
                    Script(job, module, outbox, places).run(recorder.graphs)
                else:
                    for cell in job.cells:
                        code = compile(register(cell, places), cell.name, "exec", dont_inherit=True)
                        exec(code, vars(module))
        except BaseException as error:
            del reserve
            outbox.send("error", **places.failure(error), key=internals.refused_key(error))
        for stream in (sys.stdout, sys.stderr, stdout, stderr):
            with suppress(Exception):  # the script may have closed or replaced it
                stream.flush()
        outbox.muted = True
        recorder.script_ended()
    sys.modules["__main__"] = worker_main
    outbox.send("done")
