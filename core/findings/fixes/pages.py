"""Finds the syntax at a place in pasted code, and carries changes back into the project's text."""

import ast
import re
from difflib import SequenceMatcher, unified_diff

from ...engine.job import Job
from ...scenario.model import File, Project
from ...scripts import editor_line
from ...scripts.tidy import plain_lines
from ...trace.failure import Place
from .sheet import Sheet, Splice

# Whatever a fix may come to need.
_IMPORTS = {
    "Annotated": "from typing import Annotated",
    "Any": "from typing import Any",
    "Overwrite": "from langgraph.types import Overwrite",
    "SystemMessage": "from langchain_core.messages import SystemMessage",
    "TypedDict": "from typing import TypedDict",
    "add_messages": "from langgraph.graph.message import add_messages",
    "deepcopy": "from copy import deepcopy",
    "operator": "import operator",
}


class Page(Sheet):
    """One file, cell or block, numbered as the trace numbers it."""

    def __init__(self, file: str, first_line: int, source: str) -> None:
        super().__init__("\n" * (first_line - 1) + source)
        self.file, self.first_line = file, first_line


Change = list[tuple[Page, Splice]]


class Pages:
    def __init__(self, project: Project, job: Job) -> None:
        self._project = project
        self.all = [Page(cell.name, cell.first_line, cell.source) for cell in job.cells]
        self.all += [Page(name, 1, text) for name, text in job.files.items() if name.endswith(".py")]

    def at(self, place: Place | None) -> Page | None:
        pages = (
            p for p in reversed(self.all) if place and p.file == place.file and p.first_line <= place.line
        )
        return next(pages, None)

    def changed(self, change: Change) -> Project | None:
        files = {file.name: plain_lines(file.text).split("\n") for file in self._project.files}
        touched = set()
        # Last first, so that earlier lines keep their numbers.
        for page in reversed(self.all):
            splices = [splice for owner, splice in change if owner is page]
            if not splices:
                continue
            where = editor_line(self._project, page.file, page.first_line)
            old, new = (
                text.split("\n")[page.first_line - 1 :]
                for text in (page.source, page.changed([*_imports(page, splices), *splices]))
            )
            if where is None or not _carry_over(old, new, files[where[0]], where[1] - 1):
                return None
            touched.add(where[0])
        edited = [
            File(name=file.name, text="\n".join(files[file.name])) if file.name in touched else file
            for file in self._project.files
        ]
        return self._project.model_copy(update={"files": tuple(edited)})


def _imports(page: Page, splices: list[Splice]) -> list[Splice]:
    first = page.top_statement(min(splice.start for splice in splices))
    earlier = page.tree.body[: page.tree.body.index(first)]
    imports = [line for line in earlier if isinstance(line, ast.Import | ast.ImportFrom)]
    top = next((line for line in imports if getattr(line, "module", "") != "__future__"), first)
    bound = {alias.asname or alias.name for line in imports for alias in line.names}
    written = " ".join(splice.text for splice in splices)
    lines = [
        line
        for name, line in _IMPORTS.items()
        if name not in bound and re.search(rf"(?<![\w.]){name}\b", written)
    ]
    return [
        page.line_after(imports[-1], line) if imports and "lang" in line else page.lines_before(top, line)
        for line in sorted(lines, reverse=True)
    ]


def _carry_over(old: list[str], new: list[str], rows: list[str], offset: int) -> bool:
    """The text may have a margin, such as a console's prompt, that the code which ran has not."""
    for tag, start, stop, new_start, new_stop in reversed(
        SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    ):
        if tag == "equal":
            continue
        model = next(
            index for index in [*range(start, len(old)), *reversed(range(start))] if old[index].strip()
        )
        if not all(rows[offset + index].endswith(old[index]) for index in (model, *range(start, stop))):
            return False
        margin = rows[offset + model].removesuffix(old[model])
        rows[offset + start : offset + stop] = [(margin + line).rstrip() for line in new[new_start:new_stop]]
    return True


def changed_lines(before: Project, after: Project) -> str:
    return "\n".join(
        line
        for old, new in zip(before.files, after.files, strict=True)
        for line in unified_diff(
            plain_lines(old.text).split("\n"),
            plain_lines(new.text).split("\n"),
            old.name,
            new.name,
            n=1,
            lineterm="",
        )
    )
