"""Code that is sent to a worker as source, so it imports nothing of ours. It answers in lines of JSON."""

from functools import cache
from pathlib import Path

from ...engine.job import Cell, Job


@cache
def _source(name: str) -> str:
    # Read, not imported: the server never pays for importing LangGraph.
    return Path(__file__).with_name(name).read_text(encoding="utf-8")


def job_calling(module: str, *arguments: object) -> Job:
    """Calls the module's `main`. Source among the arguments must come from checked expressions."""
    call = Cell(name="call.py", source=f"main(*{arguments!r})")
    return Job(kind="drawn", cells=(Cell(name=module, source=_source(module)), call))
