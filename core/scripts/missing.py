"""Offers the lines that a snippet leaves out."""

import ast
import builtins
from collections.abc import Sequence

from ..scenario.imports import import_lines
from ..scenario.model import Project
from ..trace.model import Trace
from .blocks import Program, read_program
from .notebooks import code_cells, is_json_notebook, join_cells
from .source import first_line, indent_of, tree_of
from .tidy import plain_lines

_MODULES = ("asyncio", "functools", "json", "operator", "os", "random", "re", "time", "typing", "uuid")
_EXPORTS = {
    "collections.abc": "Callable Sequence",
    "dataclasses": "dataclass field",
    "operator": "add",
    "pprint": "pprint",
    "typing": "Annotated Any Dict List Literal NotRequired Optional Set Tuple Union",
    "typing_extensions": "TypedDict",
    "IPython.display": "Image",
    "pydantic": "BaseModel Field",
    "langchain.chat_models": "init_chat_model",
    "langchain_anthropic": "ChatAnthropic",
    "langchain_openai": "ChatOpenAI",
    "langchain_core.messages": "AIMessage AnyMessage BaseMessage HumanMessage RemoveMessage SystemMessage "
    "ToolMessage filter_messages trim_messages",
    "langchain_core.prompts": "ChatPromptTemplate MessagesPlaceholder",
    "langchain_core.runnables": "RunnableConfig RunnableLambda",
    "langchain_core.tools": "tool",
    "langgraph.checkpoint.memory": "InMemorySaver MemorySaver",
    "langgraph.errors": "GraphRecursionError InvalidUpdateError",
    "langgraph.graph": "END START MessagesState StateGraph",
    "langgraph.graph.message": "REMOVE_ALL_MESSAGES add_messages",
    "langgraph.prebuilt": "ToolNode create_react_agent tools_condition",
    "langgraph.runtime": "Runtime",
    "langgraph.store.memory": "InMemoryStore",
    "langgraph.types": "Command Overwrite RetryPolicy Send interrupt",
}
# What tutorials set up in an earlier section: the name that it needs, and its value.
_VALUES = {
    "llm": ("init_chat_model", 'init_chat_model("openai:gpt-4o-mini")'),
    "model": ("init_chat_model", 'init_chat_model("openai:gpt-4o-mini")'),
    "memory": ("InMemorySaver", "InMemorySaver()"),
    "checkpointer": ("InMemorySaver", "InMemorySaver()"),
    "config": ("", '{"configurable": {"thread_id": "1"}}'),
}


def missing_lines(project: Project, trace: Trace) -> list[str]:
    """The lines that define every known name which the code lacks, if its Trace shows one missing."""
    failures = [trace.error, *trace.script.cell_errors, *(run.error for run in trace.runs)]
    if not any(failure and failure.type == "NameError" for failure in failures):
        return []
    names = undefined_names(read_program(project.files[0]))
    values = [name for name in _VALUES if name in names]
    names |= {_VALUES[name][0] for name in values}
    return import_lines(names, _MODULES, _EXPORTS) + [f"{name} = {_VALUES[name][1]}" for name in values]


def undefined_names(program: Program) -> set[str]:
    """Names that are read and that neither the top level nor an enclosing function sets."""
    statements: list[ast.AST] = [node for block in program.blocks for node in tree_of(block.source).body]
    return _free_names(statements) - set(vars(builtins))


def _free_names(scope: list[ast.AST]) -> set[str]:
    # Not `symtable`, which refuses top-level `await` and skips postponed annotations.
    read: set[str] = set()
    bound: set[str] = set()
    while scope:
        node = scope.pop()
        if isinstance(node, ast.Name):
            (read if isinstance(node.ctx, ast.Load) else bound).add(node.id)
        elif isinstance(node, ast.alias):
            bound.add(node.asname or node.name.partition(".")[0])
        elif isinstance(node, ast.arg):
            bound.add(node.arg)
        elif isinstance(node, ast.AnnAssign) and node.value is None:  # a field, such as `model: str`
            scope.append(node.annotation)
            continue
        elif isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            bound.add(node.name)
            read |= _free_names(list(ast.iter_child_nodes(node)))
            continue
        scope += ast.iter_child_nodes(node)
    return read - bound


def with_lines(project: Project, lines: Sequence[str]) -> Project:
    """The project with `lines` at the top of its code."""
    main = project.files[0]
    text = plain_lines(main.text)
    if is_json_notebook(text):
        name = main.name.removesuffix(".py").removesuffix(".ipynb") + ".ipynb"
        main = main.model_copy(update={"name": name, "text": join_cells(code_cells(text, main.name))})
    rows = plain_lines(main.text).split("\n")
    at, margin = _first_statement(read_program(main), rows)
    rows[at:at] = [(margin + line).rstrip() for line in (*lines, "")]
    main = main.model_copy(update={"text": "\n".join(rows)})
    return project.model_copy(update={"files": (main, *project.files[1:])})


def _first_statement(program: Program, rows: list[str]) -> tuple[int, str]:
    """The row before which lines can go, and the indentation or prompt that they need there."""
    for block in program.blocks:
        for node in tree_of(block.source).body:
            match node:
                case ast.ImportFrom("__future__") | ast.Expr(ast.Constant()):
                    continue
            line = first_line(node)
            at = (block.text_line or 1) + line - 2
            code = block.source.split("\n")[line - 1].split()[0]
            margin = rows[at].partition(code)[0] if code in rows[at] else indent_of(rows[at])
            return at, "" if "%" in margin else margin
    return 0, ""
