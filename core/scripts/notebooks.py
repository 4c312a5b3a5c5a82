"""A notebook as editable text: its code cells, each under a `# %%` line."""

import json
import re
from collections.abc import Iterator

from ..errors import Refused
from .tidy import plain_lines

_MARKER = "# %%"
_ANY_MARKER = re.compile(r"(?m)^# %%+(?!\S)")


def is_json_notebook(text: str) -> bool:
    return text.lstrip().startswith("{") and '"nbformat"' in text


def code_cells(text: str, name: str) -> list[str]:
    import nbformat  # slow to import, and most people paste a script

    try:
        # Not `nbformat.reads`, whose validation logs about harmless things that other editors write.
        notebook = nbformat.convert(nbformat.reader.reads(text), 4)  # type: ignore[no-untyped-call]
        language = notebook.metadata.get("kernelspec", {}).get("language", "python").lower()
        cells = [plain_lines(cell.source) for cell in notebook.cells if cell.cell_type == "code"]
        "".join(cells).encode()  # a lone surrogate could never be shown
    except Exception as error:  # nbformat raises whatever a damaged notebook leads it into
        cause = error.__cause__ if isinstance(error.__cause__, json.JSONDecodeError) else error
        raise Refused(f"`{name}` cannot be read as a notebook: {ascii(str(cause)[:200])[1:-1]}.") from None
    if not language.startswith("python"):
        raise Refused(f"`{name}` is a notebook in {ascii(language)[1:-1]}, not in Python.")
    return cells


def join_cells(cells: list[str]) -> str:
    # A cell may hold such a line itself.
    longest = max((len(found) for cell in cells for found in _ANY_MARKER.findall(cell)), default=0)
    marker = _MARKER.ljust(longest + 1, "%")
    return "\n".join(f"{marker}\n{cell.rstrip()}\n" for cell in cells)


def split_cells(text: str) -> Iterator[tuple[int, str]]:
    """Each cell's first line and source. The first marker sets the length of the others."""
    first = _ANY_MARKER.search(text)
    before, *cells = re.split(rf"(?m)^{first[0] if first else _MARKER}(?!\S).*\n?", text)
    if before.strip():
        yield 1, before
    line = 1 + before.count("\n")
    for cell in cells:
        yield line + 1, cell
        line += 1 + cell.count("\n")
