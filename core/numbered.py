"""Bundled data files are named `<number>-<name>`: the number sets their order."""

from pathlib import Path

from .errors import Refused


def number_and_name(path: Path) -> tuple[int, str]:
    number, _, name = path.stem.partition("-")
    if not (number.isdecimal() and name):
        raise Refused(f"Name `{path.name}` with a number first, as in `1-{path.name}`.")
    return int(number), name
