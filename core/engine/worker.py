"""A worker process: warms up, then runs the jobs that arrive on its line."""

import gc
import io
import os
import socket
import sys
import threading
from contextlib import suppress
from typing import IO

import psutil

from .. import limits
from .execute import execute
from .job import Job

# Touches the imports and caches that a first run would otherwise pay for.
_WARM_UP = """
from typing import TypedDict
from langchain_core.language_models import FakeListChatModel
from langchain_core.messages import trim_messages
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import END, START, MessagesState, StateGraph

builder = StateGraph(MessagesState)
builder.add_node("a", lambda state: {"messages": FakeListChatModel(responses=["a"]).invoke("b")})
builder.add_edge(START, "a")
builder.add_conditional_edges("a", lambda state: END)
builder.compile(InMemorySaver()).invoke({"messages": ["c"]}, {"configurable": {"thread_id": "1"}})
"""


def main(mode: str) -> None:
    gc.disable()  # nothing is garbage yet, and collecting slows the imports
    execute(Job.drawn(_WARM_UP), io.BytesIO())
    gc.freeze()
    gc.enable()
    jobs, line = os.dup(0), os.dup(1)
    silence = os.open(os.devnull, os.O_RDWR)
    for standard in (0, 1, 2):
        os.dup2(silence, standard)
    if mode == "fork":
        _serve_forks(socket.socket(fileno=jobs), line)
    else:
        threading.Thread(target=_exit_with, args=(psutil.Process().parent(),), daemon=True).start()
        _serve_jobs(os.fdopen(jobs, "rb"), os.fdopen(line, "wb"))


def _exit_with(server: psutil.Process | None) -> None:
    if server:
        server.wait()
        os._exit(1)


def _serve_jobs(jobs: IO[bytes], line: IO[bytes]) -> None:
    _limit_memory()
    line.write(b"ready\n")
    line.flush()
    for request in jobs:
        execute(Job.model_validate_json(request), line)


def _limit_memory() -> None:
    """Makes a huge allocation fail at once. Elsewhere only the server's watchdog limits memory."""
    if sys.platform == "linux":
        import resource

        ceiling = psutil.Process().memory_info().data + limits.MEMORY
        resource.setrlimit(resource.RLIMIT_DATA, (ceiling, ceiling))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def _serve_forks(control: socket.socket, unused: int) -> None:
    """Fork a worker for each socket received. No job passes through here, so none can leak into another."""
    os.close(unused)
    children: set[int] = set()
    with suppress(OSError):
        while (request := socket.recv_fds(control, 32, 1))[0]:
            if request[1]:
                answer = _fork(control, request[1][0])
                children.add(answer)
            else:
                children.remove(int(request[0]))
                answer = _end(int(request[0]))
            control.send(b"%d" % answer)
    for child in children:  # the server is gone
        _end(child)
    os._exit(0)


def _fork(control: socket.socket, line: int) -> int:
    pid = os.fork()
    if pid == 0:
        try:
            control.close()
            _serve_jobs(os.fdopen(line, "rb"), os.fdopen(os.dup(line), "wb"))
        finally:
            os._exit(0)
    os.close(line)
    return pid


def _end(pid: int) -> int:
    os.kill(pid, 9)
    return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
