"""Files as they were saved, to a Project."""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath

from .. import limits
from ..errors import Refused
from ..scenario.files import text_of, validated
from ..scenario.model import File, Project
from .blocks import MARKDOWN, NOTEBOOK, check_size, read_program
from .imports import imported_paths
from .notebooks import code_cells, is_json_notebook, join_cells
from .tidy import plain_lines

_RUNS_A_GRAPH = re.compile(r"\.a?(invoke|stream|batch|stream_events)\(")


def read_file(name: str, data: bytes) -> File:
    text = plain_lines(text_of(data, name))
    if is_json_notebook(text) or (name.lower().endswith(NOTEBOOK) and not text.startswith("# %%")):
        text = join_cells(code_cells(text, name))
        name = name if name.lower().endswith(NOTEBOOK) else name + NOTEBOOK
    if len(text) > limits.CODE:
        raise Refused(f"The code in `{name}` is larger than the limit of {limits.CODE.text}.")
    return validated(File, {"name": name.replace("\\", "/"), "text": text}, say_where=False)


def read_project(files: Sequence[tuple[str, bytes]]) -> Project:
    """Hidden files are left out: a `.env` would end up in a link."""
    shown = [(name, data) for name, data in files if not re.search(r"(^|[/\\])(\.\w|__pycache__)", name)]
    if not shown:
        raise Refused("Choose a script, a notebook or a Markdown file. Hidden files are left out.")
    project = project_of([read_file(name, data) for name, data in shown])
    imported = {PurePosixPath(path).name for file in project.files for path in _others_imported(file)}
    main = max(project.files, key=lambda file: _fitness_to_run(file, imported))
    return Project(files=(main, *(file for file in project.files if file is not main)))


def project_of(files: Sequence[File]) -> Project:
    if len(files) > limits.PROJECT_FILES:
        raise Refused(f"A project can have at most {limits.PROJECT_FILES.text}.")
    check_size(files)
    return validated(Project, {"files": files}, say_where=False)


def _is_aside(file: File) -> bool:
    return PurePosixPath(file.name).name.startswith(("test_", "conftest.", "setup.", "__init__."))


def _others_imported(file: File) -> set[str]:
    if file.name.lower().endswith(MARKDOWN) or _is_aside(file):  # these import what they describe or test
        return set()
    return {path for path in imported_paths(file) if not f"/{path}".endswith(f"/{file.name}")}


def _fitness_to_run(file: File, imported: set[str]) -> tuple[bool, ...]:
    path = PurePosixPath(file.name)
    code = "\n".join(block.source for block in read_program(file).blocks)
    return (
        path.suffix.lower() in (".py", NOTEBOOK),
        path.suffix.lower() in MARKDOWN,
        not _is_aside(file),
        path.name not in imported,
        bool(_RUNS_A_GRAPH.search(code)),
        ".compile(" in code,
        path.stem in ("main", "__main__", "app", "run"),
    )
