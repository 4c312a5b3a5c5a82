"""The script that shows whether confinement really holds on this system."""

from pathlib import Path

from ..job import Cell, Job

HOLDS = "read write change socket process signal "
_ATTEMPTS = """
import os, socket

for name, attempt in dict(
    read=lambda: open(outside).read(),
    write=lambda: open(outside + ".new", "w"),
    change=lambda: os.chmod(outside, 0o600),
    socket=socket.socket,
    process=lambda: os.fork() or os._exit(0),
    signal=lambda: os.kill(os.getppid(), 0),
).items():
    try:
        attempt()
    except PermissionError:
        print(name, end=" ")
"""


def check_job(folder: str) -> Job:
    """Prints HOLDS if every attempt is denied. It aims at a file that it makes in `folder`."""
    outside = Path(folder, "outside")
    outside.touch()
    return Job(kind="script", cells=(Cell(name="check.py", source=f"outside = {str(outside)!r}{_ATTEMPTS}"),))
