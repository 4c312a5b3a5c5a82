import pytest

from core.engine.documents import job_for
from core.engine.pool import shared_pool
from core.scenario.model import File, Project
from core.scripts import missing_lines, with_lines
from core.scripts.missing import _EXPORTS, _MODULES, _VALUES

SNIPPET = """\
class State(TypedDict):
    model: str
    said: Annotated[list, operator.add]
def chat(state, config):
    return {"said": [llm.invoke("a").content, bool(config)]}
graph = StateGraph(State).add_node(chat).add_edge(START, "chat").compile(memory)
print(graph.invoke({}, {"configurable": {"thread_id": "1"}}))
"""


def run(project):
    return shared_pool().run(job_for(project), allow_unconfined=True)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("graph.py", SNIPPET),
        ("graph.py", '"""About."""\nfrom __future__ import annotations\n' + SNIPPET),
        ("graph.py", "".join(f"    {line}\r\n" for line in SNIPPET.splitlines())),
        ("graph.py", "".join(f">>> {line}\n" for line in SNIPPET.splitlines())),
        ("graph.py", f"Try this:\n```python\n{SNIPPET}```"),
        ("a.ipynb", f"# %%\n%%bash\nls\n# %%\n{SNIPPET}"),
    ],
)
def test_the_offered_lines_make_a_snippet_run(name, text):
    project = Project(files=(File(name=name, text=text),))
    lines = missing_lines(project, run(project))
    assert lines == [
        "import operator",
        "from typing import Annotated",
        "from typing_extensions import TypedDict",
        "from langchain.chat_models import init_chat_model",
        "from langgraph.checkpoint.memory import InMemorySaver",
        "from langgraph.graph import START, StateGraph",
        'llm = init_chat_model("openai:gpt-4o-mini")',
        "memory = InMemorySaver()",
    ]
    assert run(with_lines(project, lines)).stdout == "{'said': ['Reply to: a', True]}\n"


@pytest.mark.parametrize("text", ["print(unheard_of)", "def unused(): llm"])
def test_nothing_is_offered_that_would_not_help(text):
    project = Project(files=(File(name="graph.py", text=text),))
    assert missing_lines(project, run(project)) == []


def test_every_line_on_offer_runs():
    names = [*" ".join(_EXPORTS.values()).split(), *_MODULES, *_VALUES]
    project = Project(files=(File(name="a.py", text=", ".join(names)),))
    assert run(with_lines(project, missing_lines(project, run(project)))).error is None
