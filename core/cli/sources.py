"""Finds the document that a command's SOURCE names."""

import difflib
import re
from pathlib import Path

from .. import limits
from ..errors import Refused
from ..scenario.examples import examples
from ..scenario.files import loads, text_of, validated
from ..scenario.links import read_link
from ..scenario.model import Document, Project
from ..scripts.blocks import MARKDOWN, NOTEBOOK
from ..scripts.imports import imported_paths
from ..scripts.notebooks import is_json_notebook
from ..scripts.projects import project_of, read_file

_LINK = re.compile(r"://|(^|#|%23)v\d+\.\d+\.")


def read_source(source: str, input: str = "") -> Document:
    document = _document(source)
    if not input:
        return document
    if not isinstance(document, Project):
        raise Refused("`--input` is for code that builds a graph and never calls it.")
    return validated(Project, {**dict(document), "input": input})


def _document(source: str) -> Document:
    if _is_file(source):
        return _read_file(Path(source))
    if _LINK.search(source):
        return read_link(source).document
    if example := examples().get(source.strip().lower()):
        return example.scenario
    close = difflib.get_close_matches(source[: limits.NAME], examples(), n=1)
    advice = f"Did you mean `{close[0]}`?" if close else "`reducer-playground examples` lists the examples."
    raise Refused(f"`{source[: 2 * limits.NAME]}` is not a file, a link or an example. {advice}")


def _is_file(source: str) -> bool:
    try:
        return Path(source).exists() and not Path(source).is_dir()
    except (OSError, ValueError):  # a link is too long for a file name
        return False


def _read_file(path: Path) -> Document:
    data = _bytes(path)
    text = text_of(data, path.name)
    # Such as `graph.py.txt`, which is what Notepad saves.
    looks_like_code = "langgraph" in text and not text.lstrip().startswith("{")
    if path.suffix.lower() in (".py", NOTEBOOK, *MARKDOWN) or is_json_notebook(text) or looks_like_code:
        return _with_its_modules(path, data)
    return loads(text)


def _bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(limits.FILE + 1)
    except OSError as error:
        raise Refused(f"`{path}` cannot be read: {error.strerror}.") from None


def _with_its_modules(path: Path, data: bytes) -> Project:
    """Only the modules that it imports: the run sees no other file, and a link holds no other."""
    path = path.parent.resolve() / path.name
    top = next((folder for folder in path.parents if not (folder / "__init__.py").is_file()), path.parent)
    files = [read_file(path.relative_to(top).as_posix(), data)]
    for file in files:
        for name in imported_paths(file):
            is_new = all(name != known.name for known in files) and len(files) <= limits.PROJECT_FILES
            # A link named like a module may lead to any file.
            if is_new and _is_file(str(top / name)) and (top / name).resolve().suffix == ".py":
                files.append(read_file(name, _bytes(top / name)))
    return project_of(files)
