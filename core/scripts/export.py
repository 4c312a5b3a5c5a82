"""A project as one script that plain Python runs."""

import ast
import re

from ..compiling import compiled, parsed
from ..errors import Refused
from ..scenario.model import File, Project
from ..scenario.syntax import BadExpression, json_words, one_line, parse, rewrite
from .blocks import read_program, runnable_program
from .missing import undefined_names
from .source import awaits_at_top, syntax_error, tree_of

_FUTURE = re.compile(r"(?m)^from __future__ import [\w, ]+$")
_MESSAGES = ("AIMessage", "HumanMessage", "SystemMessage", "ToolMessage")
_UNPACK = """\
# The project's other files, written where Python can import them.
import pathlib, sys, tempfile

_folder = pathlib.Path(tempfile.mkdtemp(), "project")
for _name, _text in {{
{files}}}.items():
    (_folder / _name).parent.mkdir(parents=True, exist_ok=True)
    (_folder / _name).write_text(_text, encoding="utf-8")
sys.path[:0] = [str((_folder / {main!r}).parent), str(_folder), str(_folder.parent)]
__package__ = {package!r}"""


def as_python(project: Project) -> str:
    program = runnable_program(project)
    parts = [_runnable(block.source) for block in program.blocks if block.source.strip()]
    if project.input:
        parts += _first_call("\n".join(parts), project.input)
    opening = []
    if others := other_files(project):
        main = project.files[0].name
        folders = main.split("/")[:-1]
        files = "".join(f"    {name!r}: {text!r},\n" for name, text in others.items())
        opening.append(_UNPACK.format(files=files, main=main, package=".".join(("project", *folders))))
    if any(awaits_at_top(block.source) for block in program.blocks):
        opening.append("import asyncio\n\n_runner = asyncio.Runner()")
    if "display" in undefined_names(program):
        opening.append("display = print")
    if opening or len(parts) > 1:  # a __future__ import has to come first
        futures = dict.fromkeys(line for part in parts for line in _FUTURE.findall(part))
        parts = [*futures, *opening, *(_FUTURE.sub("", part) for part in parts)]
    return "\n\n".join(part.strip("\n") for part in parts) + "\n"


def _first_call(source: str, given: str) -> list[str]:
    """The call with the project's input, for a graph that has a name and is never called."""
    names = re.findall(r"(?m)^(\w+)(?::[^=\n]*)? = .*\.compile\(", source)
    if not names or re.search(rf"\b{names[-1]}\.a?(invoke|stream|batch)", source):
        return []
    arguments = f'{input_source(given)}, {{"configurable": {{"thread_id": "1"}}}}'
    imports = [f"from langchain_core.messages import {name}" for name in _MESSAGES if name in given]
    if re.search(r"(?m)^\s*async def ", source):
        return [*imports, f"import asyncio\n\nprint(asyncio.run({names[-1]}.ainvoke({arguments})))"]
    return [*imports, f"print({names[-1]}.invoke({arguments}))"]


def input_source(text: str) -> str:
    """Unlike a reply, the input may use the script's own classes, so any expression will do."""
    try:
        if text and not isinstance(parse(text).tree, ast.Expr):
            raise BadExpression("Type a value, such as a dict of the state's keys.")
        return one_line(rewrite(text, json_words)) if text else ""
    except BadExpression as error:
        raise Refused(f"In the input: {error}") from None


def other_files(project: Project) -> dict[str, str]:
    """The text of each file but the first, with modules tidied as the first one is."""
    return {file.name: _importable(file) for file in project.files[1:]}


def _importable(file: File) -> str:
    if not file.name.endswith(".py"):
        return file.text
    return "\n".join(block.source for block in read_program(file).blocks)


def _runnable(source: str) -> str:
    if error := syntax_error(source):
        return "# " + f"Not valid Python: {error.msg}\n{source}".replace("\0", "").replace("\n", "\n# ")
    if not awaits_at_top(source):
        return source
    return "\n".join(_awaited(statement) for statement in tree_of(source).body)


def _awaited(statement: ast.stmt) -> str:
    """A statement that awaits runs in a function, on the one event loop that all of them share."""
    if not awaits_at_top(ast.unparse(statement)):
        return ast.unparse(statement)
    statement = _WithoutAnnotations().visit(statement)
    function = parsed("async def _step(): pass\n_runner.run(_step())")
    function.body[0].body = [statement]  # type: ignore[attr-defined]
    scope = compiled(ast.unparse(function)).co_consts[0]
    if names := dict.fromkeys(scope.co_varnames + scope.co_cellvars):
        function.body[0].body.insert(0, ast.Global(list(names)))  # type: ignore[attr-defined]
    return ast.unparse(function)


class _WithoutAnnotations(ast.NodeTransformer):
    """A name that is declared global cannot be annotated."""

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST:
        return ast.copy_location(ast.Assign([node.target], node.value) if node.value else ast.Pass(), node)

    def visit_ClassDef(self, node: ast.ClassDef) -> ast.AST:
        return node
