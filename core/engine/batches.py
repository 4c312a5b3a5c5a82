"""Starts the runs of a `batch` in the order of its inputs. They still run side by side."""

import asyncio
from concurrent.futures import Future
from contextvars import ContextVar
from typing import Any

from langchain_core.runnables import Runnable
from langgraph.pregel import Pregel

_starting: ContextVar["Future[None] | None"] = ContextVar("starting", default=None)


def run_reported() -> None:
    """The run in this context has its place in the trace, so the batch's next one may start."""
    started = _starting.get()
    if started and not started.done():
        started.set_result(None)


class _InTurn(Runnable[Any, Any]):
    def __init__(self, graph: Any, size: int) -> None:
        self._graph = graph
        self._turns: list[Future[None]] = [Future() for _ in range(size + 1)]
        self._turns[0].set_result(None)

    def invoke(self, input: Any, config: Any = None, **options: Any) -> Any:
        index, value = input
        self._turns[index].result()
        token = _starting.set(self._turns[index + 1])
        try:
            return self._graph.invoke(value, config, **options)
        finally:
            run_reported()
            _starting.reset(token)

    async def ainvoke(self, input: Any, config: Any = None, **options: Any) -> Any:
        index, value = input
        await asyncio.wrap_future(self._turns[index])
        token = _starting.set(self._turns[index + 1])
        try:
            return await self._graph.ainvoke(value, config, **options)
        finally:
            run_reported()
            _starting.reset(token)


def order_batches() -> None:
    def batch(graph: Any, inputs: Any, *args: Any, **options: Any) -> Any:
        return _InTurn(graph, len(inputs)).batch(list(enumerate(inputs)), *args, **options)

    async def abatch(graph: Any, inputs: Any, *args: Any, **options: Any) -> Any:
        return await _InTurn(graph, len(inputs)).abatch(list(enumerate(inputs)), *args, **options)

    for method in (batch, abatch):
        setattr(Pregel, method.__name__, method)
