"""Runs a user's script or notebook as `python` or Jupyter would, in a worker that then ends."""

import __future__

import ast
import asyncio
import inspect
import linecache
import threading
import time
from types import ModuleType
from typing import Any

from .. import limits
from . import batches, first_input
from .job import Cell, Job
from .outbox import Outbox
from .places import Places
from .stand_ins.providers import stand_in_for_models
from .stand_ins.surroundings import stand_in_for_surroundings

# Facts are sent whole each time, so that a killed run keeps them. Past this many, only at the end.
_SENT_AT_ONCE = 30


class Script:
    def __init__(self, job: Job, module: ModuleType, outbox: Outbox, places: Places) -> None:
        self._job, self._outbox, self._places = job, outbox, places
        self._namespace = vars(module)
        self._facts: dict[str, Any] = {"stood_in": [], "cell_errors": []}
        self._flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        self._event_loop = asyncio.Runner()
        self._called_a_graph = False
        self._first_cell_error: Exception | None = None

    def run(self, compiled_graphs: list[Any]) -> None:
        job = self._job
        self._outbox.on_run = self._run_reported
        batches.order_batches()
        stand_in_for_models(job.replies, self._tell)
        sources = [*(cell.source for cell in job.cells), *job.files.values()]
        stand_in_for_surroundings("\n".join(sources), self._tell)
        try:
            self._run_cells()
            _wait_for_threads()
            if not self._called_a_graph:
                self._offer_input(first_input.uncalled_graph(compiled_graphs, self._namespace, self._tell))
        finally:
            self._outbox.send("script", **self._facts)

    def _run_reported(self) -> None:
        self._called_a_graph = True
        batches.run_reported()

    def _tell(self, sentence: str) -> None:
        if sentence not in self._facts["stood_in"]:
            self._add("stood_in", sentence)

    def _add(self, kind: str, fact: Any) -> None:
        self._facts[kind].append(fact)
        if len(self._facts[kind]) <= _SENT_AT_ONCE:
            self._outbox.send("script", **self._facts)

    def _run_cells(self) -> None:
        for cell in self._job.cells:
            try:
                self._finish(eval(self._compile(cell), self._namespace))
            except SystemExit as stop:
                if stop.code not in (0, None):
                    raise
                return
            except Exception as error:
                if not self._job.keep_going or isinstance(error, MemoryError):
                    raise
                self._first_cell_error = self._first_cell_error or error
                self._add("cell_errors", self._places.failure(error))

    def _compile(self, cell: Cell) -> Any:
        source = register(cell, self._places)
        code = compile(source, cell.name, "exec", self._flags, dont_inherit=True)
        self._flags |= code.co_flags & __future__.annotations.compiler_flag
        return code

    def _finish(self, outcome: Any) -> None:
        """Code with a top-level `await` gives a coroutine. All of them share one loop, as in a notebook."""
        if inspect.iscoroutine(outcome):
            self._event_loop.run(outcome)

    def _offer_input(self, graph: Any) -> None:
        if graph is None:
            if self._first_cell_error:  # with no graph to show for it, the notebook as a whole failed
                raise self._first_cell_error
            return
        try:
            self._facts["suggested_input"] = first_input.suggest_input(graph)
        except Exception:  # annotations are the user's own code
            self._facts["suggested_input"] = "{}"
        if self._job.input:
            self._outbox.send("script", **self._facts)
            self._finish(first_input.call(graph, self._job.input, self._namespace))


def register(cell: Cell, places: Places) -> str:
    """Makes the cell known to tracebacks and `inspect`. Returns its source, moved down to its own lines."""
    earlier = linecache.getlines(cell.name) if cell.name in places.files else []
    lines = earlier + ["\n"] * (cell.first_line - 1 - len(earlier))
    # Not `splitlines`, which also breaks at characters that Python does not.
    lines += [f"{line}\n" for line in cell.source.removesuffix("\n").split("\n")]
    linecache.cache[cell.name] = (0, None, lines, cell.name)
    places.files[cell.name] = cell.name
    return "\n" * (cell.first_line - 1) + cell.source


class ThreadsLeft(Exception):
    pass


def _wait_for_threads() -> None:
    """As Python does before it exits. A pool's threads wait for work for ever, so they do not count."""
    deadline = time.monotonic() + limits.LEFTOVER_THREADS
    while running := [
        thread
        for thread in threading.enumerate()
        if not thread.daemon and thread is not threading.current_thread() and not _is_pooled(thread)
    ]:
        running[0].join(deadline - time.monotonic())
        if time.monotonic() >= deadline:
            raise ThreadsLeft(
                f"The thread `{running[0].name}` was still running {limits.LEFTOVER_THREADS.text} "
                "after the script's last line, and was stopped."
            )


def _is_pooled(thread: threading.Thread) -> bool:
    return getattr(getattr(thread, "_target", None), "__module__", "") == "concurrent.futures.thread"
