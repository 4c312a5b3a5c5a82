"""Splits a file into the blocks of Python that run one after another."""

import keyword
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from .. import limits
from ..errors import Refused
from ..scenario.model import File, Project
from .markdown import python_blocks
from .notebooks import code_cells, is_json_notebook, split_cells
from .source import statements, syntax_error
from .tidy import FENCE, plain_lines, tidy

MARKDOWN = (".md", ".markdown", ".mdx", ".qmd")
NOTEBOOK = ".ipynb"
_OPENING_WORDS = re.compile(r"\s*(?:[-*>]+\s*|\d+[.)]\s+)?([^\W\d][\w'’]*+)[,:]?\s+([^\W\d]\w*|`)")
_HEADING = re.compile(r"[A-Z][a-z]+:\s*$")


class BadScript(Refused):
    """Code that cannot run. `line` counts in the text of the project's file named `file`."""

    def __init__(self, file: str, line: int, cause: str) -> None:
        super().__init__(f"`{file}`, line {line}: {cause}")
        self.file, self.line = file, line


@dataclass(frozen=True)
class Block:
    # What errors call it, and the number that they give its first line.
    name: str
    first_line: int
    source: str
    # Where it starts in the file's text. Unknown in a notebook's JSON.
    text_line: int | None


@dataclass(frozen=True)
class Program:
    blocks: tuple[Block, ...]
    # As in a notebook: a block that raises does not stop the later ones.
    in_cells: bool


@lru_cache(maxsize=16)
def read_program(file: File) -> Program:
    text, name = plain_lines(file.text), file.name.lower()
    if is_json_notebook(text):
        return _notebook([(None, source) for source in code_cells(text, file.name)])
    if name.endswith(NOTEBOOK):
        return _notebook(list(split_cells(text)))
    if name.endswith(MARKDOWN) or (syntax_error(text) and _has_fence(text)):
        found = python_blocks(text)
        if name.endswith(MARKDOWN) or (found and not _has_code_before_fence(text)):
            blocks = tuple(Block(file.name, line, tidy(source), line) for line, source in found)
            return Program(blocks, in_cells=len(blocks) > 1)
    return Program((Block(file.name, 1, tidy(text), 1),), in_cells=False)


def _notebook(cells: list[tuple[int | None, str]]) -> Program:
    blocks = (Block(f"cell {n}", 1, tidy(source), line) for n, (line, source) in enumerate(cells, 1))
    return Program(tuple(blocks), in_cells=True)


def _has_fence(text: str) -> bool:
    return any(FENCE.match(line) for _, line in statements(text))


def _has_code_before_fence(text: str) -> bool:
    """The copy began inside a block, so reading it as Markdown would skip that code."""
    fence = next(span[0] for span, line in statements(text) if FENCE.match(line))
    before = tidy("\n".join(text.split("\n")[:fence]))
    return not syntax_error(before) and bool(re.search(r"(?m)^(?!#).*(import |=|\()", before))


def check_size(files: Iterable[File]) -> None:
    if sum(len(file.text) for file in files) > limits.CODE:
        raise Refused(f"The code is larger than the limit of {limits.CODE.text}.")


def runnable_program(project: Project) -> Program:
    """The first file's program, or a refusal that says why it cannot run."""
    check_size(project.files)
    main = project.files[0]
    program = read_program(main)
    if not any(block.source.strip() for block in program.blocks):
        raise BadScript(main.name, 1, "There is no Python code here.")
    if not program.in_cells and (error := syntax_error(program.blocks[0].source)):
        block = program.blocks[0]
        line, cause = _first_fault(block.source, error)
        raise BadScript(main.name, block.first_line + line - 1, cause)
    return program


def _first_fault(source: str, error: SyntaxError) -> tuple[int, str]:
    """Python often blames a later line than the first sentence, for its apostrophe."""
    lines = source.split("\n")
    blamed = error.lineno or source.count("\n", 0, max(source.find("\0"), 0)) + 1
    for span, _ in statements(source):
        if span[0] < blamed and _is_prose(lines[span[0]]):
            return span[0] + 1, "This looks like prose, not Python. Delete it, or put `#` in front of it."
    return blamed, f"This is not valid Python: {error.msg}."


def _is_prose(line: str) -> bool:
    words = _OPENING_WORDS.match(line)
    if words is None:
        return bool(_HEADING.match(line))
    is_code = keyword.iskeyword(words[1]) or words[1] in ("match", "case", "type", "print")
    return not (is_code or re.search(r"[=\[{]|\w\(|^\s*[a-z_]\w*:", line)) and bool(
        syntax_error(line.strip())
    )


def editor_line(project: Project, file: str, line: int) -> tuple[str, int] | None:
    """The project's file, and the line in its text, for a place in a trace."""
    main = project.files[0]
    if any(other.name == file for other in project.files):
        return file, line
    for block in read_program(main).blocks:
        if block.name == file and block.text_line:
            return main.name, block.text_line + line - 1
    return None
