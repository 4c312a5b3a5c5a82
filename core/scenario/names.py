"""What a key, node or thread may be called."""

import keyword
import unicodedata
from collections.abc import Container
from itertools import chain, count
from string import ascii_lowercase

from .. import limits

START = "__start__"
END = "__end__"
_RESERVED_KEYS = (
    "configurable",
    "checkpoint_id",
    "checkpoint_ns",
    "checkpoint_map",
    ":",
    "|",
    "langsmith:hidden",
)


def valid_name(name: str) -> str:
    name = name.strip()
    if not name:
        raise ValueError("A name cannot be empty.")
    if len(name) > limits.NAME:
        raise ValueError(f"A name can have at most {limits.NAME.text}.")
    if any(unicodedata.category(char) in ("Cc", "Cs", "Zl", "Zp") or char in "\ufffe\uffff" for char in name):
        raise ValueError("A name cannot hold line breaks or control characters.")
    return name


def _not_langgraphs(name: str) -> str:
    if (name.startswith("__") and name.endswith("__")) or name.startswith("__pregel"):
        raise ValueError(f"LangGraph keeps names like `{name}` for itself.")
    return name


def valid_node_name(name: str) -> str:
    name = _not_langgraphs(valid_name(name))
    if ":" in name or "|" in name:
        raise ValueError("LangGraph does not allow `:` or `|` in a node's name.")
    return name


def valid_key_name(name: str) -> str:
    name = _not_langgraphs(valid_name(name))
    if name in _RESERVED_KEYS or name.startswith(("branch:to:", "join:")):
        raise ValueError(f"LangGraph keeps the key `{name}` for itself.")
    return name


def is_python_name(name: str) -> bool:
    """Whether Python reads `name` back unchanged in a class body."""
    return (
        name.isidentifier()
        and not keyword.iskeyword(name)
        and not name.startswith("__")
        and unicodedata.normalize("NFKC", name) == name
    )


def unused(stem: str, taken: Container[str]) -> str:
    return next(name for name in chain([stem], (f"{stem}_{n}" for n in count(2))) if name not in taken)


def unused_letter(taken: Container[str]) -> str:
    return next((letter for letter in ascii_lowercase if letter not in taken), None) or unused("node", taken)
