"""What the commands share: running a document, and remarks that stay out of the result."""

import shlex
import sys
from concurrent.futures import ThreadPoolExecutor

from ..engine.documents import job_for
from ..engine.pool import shared_pool
from ..findings import Diagnosis, diagnose
from ..scenario.model import Document
from ..trace.model import Trace
from ..trace.tables import for_terminal


def trace_of(document: Document) -> Trace:
    # Whoever types the command started the program, and so may run code unconfined.
    return shared_pool().run(job_for(document), allow_unconfined=True)


def trace_and_diagnosis(document: Document) -> tuple[Trace, Diagnosis]:
    """States and failures come from a plain run, which the probes cannot have touched."""
    job, pool = job_for(document), shared_pool()
    with ThreadPoolExecutor(1) as thread:
        probed = thread.submit(diagnose, job, allow_unconfined=True)
        return pool.run(job, allow_unconfined=True), probed.result()


def why_nothing_ran(trace: Trace) -> str:
    if suggested := trace.script.suggested_input:
        return f"The graph is never called. Give it an input, as in --input {shlex.quote(suggested)}"
    return "The graph is never called." if trace.shapes else "The code builds no graph."


def remark(text: str) -> None:
    sys.stdout.flush()
    print(for_terminal(text), file=sys.stderr)
