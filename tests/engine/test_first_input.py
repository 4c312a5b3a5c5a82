import pytest

from core.errors import Refused
from core.trace.report import report

SCHEMAS = """
GRAPH
import dataclasses, enum
from typing import Literal, NotRequired, Optional, Sequence
from langchain_core.messages import BaseMessage
from pydantic import BaseModel
class Mood(enum.Enum):
    CALM = 1
class User(BaseModel):
    name: str
    age: int = 3
@dataclasses.dataclass
class Plain:
    user: User
    tags: list = dataclasses.field(default_factory=list)
class Wide(TypedDict):
    n: Optional[int]
    mode: Literal["fast", "slow"]
    mood: Mood
    seen: set[str]
    extra: NotRequired[dict[str, float]]
    history: Annotated[Sequence[BaseMessage], operator.add]
"""


@pytest.mark.parametrize(
    ("schema", "suggested"),
    [
        ("State", '{"log": []}'),
        ("dict", "{}"),
        ("MessagesState", '{"messages": [{"role": "user", "content": "Hello"}]}'),
        ("User", '{"name": ""}'),
        ("Plain", '{"user": User(name="")}'),
        ("Wide, input_schema=State", '{"log": []}'),
        (
            "Wide",
            '{"n": 0, "mode": "fast", "mood": Mood.CALM, "seen": set(), "extra": {}, '
            '"history": [HumanMessage("Hello")]}',
        ),
    ],
)
def test_the_suggested_input_fits_the_schema_and_runs(paste, schema, suggested):
    source = SCHEMAS + f'StateGraph({schema}).add_node("b", lambda s: {{}}).add_edge(START, "b").compile()'
    asked = paste(source)
    assert (asked.runs, asked.script.suggested_input) == ([], suggested)
    answered = paste(source, input=suggested)
    assert (answered.error, answered.runs[0].steps[-1].nodes) == (None, ["b"])


@pytest.mark.parametrize(
    "ending",
    [
        "graph = builder.compile()",
        "",
        "from langgraph.checkpoint.memory import InMemorySaver\ngraph = builder.compile(InMemorySaver())",
        "del builder\ndef make():\n    return StateGraph(State).add_node(a).add_edge(START, 'a').compile()",
    ],
)
@pytest.mark.parametrize("kind", ["def", "async def"])
def test_the_input_calls_a_graph_however_far_it_was_built(paste, graph_source, kind, ending):
    source = graph_source.partition("builder")[0] + f'{kind} a(state): return {{"log": ["a"]}}\n'
    source += f'builder = StateGraph(State).add_node(a).add_edge(START, "a")\n{ending}'
    trace = paste(source, input='{"log": [true]}')
    assert report(trace)["runs"][0]["steps"][-1]["state"] == {"log": [True, "a"]}


def test_the_input_is_not_used_once_the_code_calls_a_graph(paste):
    assert len(paste('GRAPH\ngraph.invoke({"log": []})', input='{"log": [1]}').runs) == 1


@pytest.mark.parametrize("text", ['{"log": [', "import os"])
def test_an_input_that_is_no_expression_is_refused(paste, text):
    with pytest.raises(Refused, match="In the input"):
        paste("GRAPH\n", input=text)
