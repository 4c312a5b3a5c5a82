"""A worker process: warms up, then runs the jobs that arrive on its line."""

import gc
import io
import json
import os
import socket
import tempfile
import threading
import time
from contextlib import suppress
from typing import IO

import psutil

from .confinement import walls
from .execute import execute
from .job import Job
from .scratch import remove_scratch

# Touches the imports and caches that a first run would otherwise pay for.
_WARM_UP = """
from typing import TypedDict
from langchain_core.language_models import FakeListChatModel
from langchain_core.messages import trim_messages
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import END, START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode

builder = StateGraph(MessagesState)
builder.add_node("a", lambda state: {"messages": FakeListChatModel(responses=["a"]).invoke("b")})
builder.add_edge(START, "a")
builder.add_conditional_edges("a", lambda state: END)
builder.compile(InMemorySaver()).invoke({"messages": ["c"]}, {"configurable": {"thread_id": "1"}})
"""
# Stacks count as memory, and the usual 8 MB each would allow few threads.
_THREAD_STACK = 2 * 1024 * 1024
_LONGEST_REQUEST = 32_768
_CHECK_SERVER_EVERY = 0.2


def main(mode: str, scratch: str = "", server: str = "") -> None:
    gc.disable()  # nothing is garbage yet, and collecting slows the imports
    execute(Job.drawn(_WARM_UP), io.BytesIO())
    if mode == "fork":
        walls.prepare()
        threading.stack_size(_THREAD_STACK)
    gc.freeze()
    gc.enable()
    jobs, line = os.dup(0), os.dup(1)
    silence = os.open(os.devnull, os.O_RDWR)
    for standard in (0, 1, 2):
        os.dup2(silence, standard)
    os.close(silence)
    if mode == "fork":
        os.close(line)
        _serve_forks(socket.socket(fileno=jobs))
    else:
        _serve_alone(jobs, line, scratch, int(server))


def _serve_alone(jobs: int, line: int, scratch: str, server: int) -> None:
    def leave() -> None:
        os.chdir(os.path.dirname(scratch))  # Windows cannot remove the current folder
        remove_scratch(scratch)
        os._exit(1)

    def leave_with(server: psutil.Process) -> None:
        with suppress(psutil.Error):
            while server.is_running() and server.status() != psutil.STATUS_ZOMBIE:
                time.sleep(_CHECK_SERVER_EVERY)
        leave()

    try:
        threading.Thread(target=leave_with, args=(psutil.Process(server),), daemon=True).start()
        _serve_jobs(os.fdopen(jobs, "rb"), os.fdopen(line, "wb"), scratch, confine=False)
    finally:
        leave()


def _serve_jobs(jobs: IO[bytes], line: IO[bytes], scratch: str, *, confine: bool) -> None:
    os.chdir(scratch)
    os.environ.update(dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR"), scratch))
    tempfile.tempdir = scratch
    walls.limit_resources()
    try:
        if confine:
            walls.confine(scratch)
    except Exception as error:
        line.write(f"unconfined: {error!a}\n".encode())
        line.flush()
        return
    line.write(b"ready\n")
    line.flush()
    for request in jobs:
        execute(Job.model_validate_json(request), line)


def _serve_forks(control: socket.socket) -> None:
    """Fork a worker for each socket received. No job passes through here, so none can leak into another."""
    scratches: dict[int, str] = {}
    with suppress(OSError):
        while (request := socket.recv_fds(control, _LONGEST_REQUEST, 1))[0]:
            if request[1]:
                scratch, confine = json.loads(request[0])
                answer = _fork(control, request[1][0], scratch, confine)
                scratches[answer] = scratch
            else:
                del scratches[int(request[0])]
                answer = _end(int(request[0]))
            control.send(b"%d" % answer)
    for child, scratch in scratches.items():  # the server is gone
        _end(child)
        remove_scratch(scratch)
    os._exit(0)


def _fork(control: socket.socket, line: int, scratch: str, confine: bool) -> int:
    parent, pid = os.getpid(), os.fork()
    if pid == 0:
        try:
            control.close()
            walls.end_with(parent)
            _serve_jobs(os.fdopen(line, "rb"), os.fdopen(os.dup(line), "wb"), scratch, confine=confine)
        finally:
            os._exit(0)
    os.close(line)
    return pid


def _end(pid: int) -> int:
    os.kill(pid, 9)
    return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
