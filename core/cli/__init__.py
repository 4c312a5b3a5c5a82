"""The `reducer-playground` command: a thin layer over the rest of `core`."""

from .main import main

__all__ = ["main"]
