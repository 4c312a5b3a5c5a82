"""Reads pasted and uploaded code without running it."""

from .blocks import BadScript, editor_line
from .export import as_python
from .missing import missing_lines, with_lines
from .packages import install_advice
from .projects import read_project
from .secrets import Secret, find_secrets

__all__ = [
    "BadScript",
    "Secret",
    "as_python",
    "editor_line",
    "find_secrets",
    "install_advice",
    "missing_lines",
    "read_project",
    "with_lines",
]
