"""Finds the document that a command's SOURCE names."""

import difflib
import re
from pathlib import Path

from .. import limits
from ..errors import Refused
from ..scenario.examples import examples
from ..scenario.files import loads, text_of
from ..scenario.links import read_link
from ..scenario.model import Document, File, Project

_LINK = re.compile(r"://|(^|#|%23)v\d+\.\d+\.")


def read_source(source: str) -> Document:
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
    try:
        with path.open("rb") as file:
            text = text_of(file.read(limits.FILE + 1), path.name)
    except OSError as error:
        raise Refused(f"`{path}` cannot be read: {error.strerror}.") from None
    if path.suffix.lower() == ".py":
        return Project(files=(File(name=path.name, text=text),))
    return loads(text)
