"""The documents a user can hold: a drawn Scenario, or a Project of pasted files.

docs/format.md describes them. Their fields are a released format: add to them, never change them.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StringConstraints,
    model_validator,
)

from .. import limits
from .names import END, START, valid_key_name, valid_name, valid_node_name
from .reducers import REDUCERS, KeyType

FORMAT = 1
# A place in a document, such as ("nodes", 0, "writes", "log").
Path = tuple[str | int, ...]


def _as_expression(value: Any) -> Any:
    """In a file typed by hand, `0` and `[]` mean the expressions that they look like."""
    return value if isinstance(value, str) else repr(value)


def _folded(value: Any) -> Any:
    return value.strip().lower() if isinstance(value, str) else value


def _distinct_names(entries: Any) -> Any:
    """Names are trimmed, and one must not silently take another's place."""
    if isinstance(entries, dict):
        _refuse_repeats("an entry for", (str(name).strip() for name in entries))
    return entries


def _known_reducer(name: str) -> str:
    if name not in REDUCERS:
        raise ValueError(f"There is no reducer `{name}`. The reducers are: {', '.join(REDUCERS)}.")
    return name


Text = Annotated[
    str,
    StringConstraints(max_length=limits.EXPRESSION, strip_whitespace=True),
    BeforeValidator(lambda value: "" if value is None else value),
]
Expression = Annotated[Text, BeforeValidator(_as_expression)]
Name = Annotated[str, AfterValidator(valid_name)]
ByKey = Annotated[dict[Name, Expression], BeforeValidator(_distinct_names)]
Choice = BeforeValidator(_folded)


class Part(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class Key(Part):
    name: Annotated[str, AfterValidator(valid_key_name)]
    type: Annotated[KeyType, Choice] = "list"
    reducer: Annotated[str, Choice, AfterValidator(_known_reducer)] = "replace"
    n: int = Field(default=5, ge=1, le=limits.KEPT_ITEMS)
    custom: Expression = "new + old"
    # auto: as the reducer needs.
    start: Annotated[Literal["auto", "empty", "unset"], Choice] = "auto"
    # The field's default in a Pydantic or dataclass state.
    default: Expression = ""


class Node(Part):
    name: Annotated[str, AfterValidator(valid_node_name)]
    writes: ByKey = Field(default_factory=dict)
    in_place: tuple[Expression, ...] = ()
    # Wait for all incoming edges.
    join: bool = False
    defer: bool = False
    seconds: float = Field(default=0, ge=0, le=limits.NODE_SECONDS)
    graph: "Graph | None" = None


class Route(Part):
    """A conditional edge, or with `command` the `goto` of a Command that the source returns."""

    source: Name
    to: Expression
    command: bool = False


def _refuse_repeats(what: str, names: Iterable[str]) -> None:
    for name, times in Counter(names).items():
        if times > 1:
            raise ValueError(f"There is already {what} `{name}`.")


class Graph(Part):
    style: Annotated[Literal["typeddict", "pydantic", "dataclass"], Choice] = "typeddict"
    keys: tuple[Key, ...] = ()
    nodes: tuple[Node, ...] = ()
    edges: tuple[tuple[Name, Name], ...] = ()
    routes: tuple[Route, ...] = ()

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if len(self.keys) > limits.KEYS:
            raise ValueError(f"A state can have at most {limits.KEYS.text}.")
        _refuse_repeats("a key named", (key.name for key in self.keys))
        _refuse_repeats("a node named", (node.name for node in self.nodes))
        _refuse_repeats("an edge", (f"{source}` → `{target}" for source, target in self.edges))
        _refuse_repeats("a route from", (route.source for route in self.routes))
        names = {node.name for node in self.nodes}
        for source in [source for source, _ in self.edges] + [route.source for route in self.routes]:
            if source != START and source not in names:
                raise ValueError(f"An edge leaves `{source}`, which is neither a node nor `{START}`.")
        for _, target in self.edges:
            if target != END and target not in names:
                raise ValueError(f"An edge leads to `{target}`, which is neither a node nor `{END}`.")
        return self

    def key(self, name: str) -> Key | None:
        return next((key for key in self.keys if key.name == name), None)

    def node(self, name: str) -> Node | None:
        return next((node for node in self.nodes if node.name == name), None)

    def route(self, source: str) -> Route | None:
        return next((route for route in self.routes if route.source == source), None)

    def graphs(self, path: Path = ()) -> Iterator[tuple[Path, "Graph"]]:
        """Every subgraph, innermost first, and then this graph."""
        for index, node in enumerate(self.nodes):
            if node.graph:
                yield from node.graph.graphs((*path, "nodes", index, "graph"))
        yield path, self


class Turn(Part):
    kind: Annotated[Literal["input", "update", "resume", "fork"], Choice] = "input"
    thread: Name = "1"
    values: ByKey = Field(default_factory=dict)
    as_node: Text = ""
    # For resume: what `interrupt` returns. Empty just continues.
    answer: Expression = ""
    # For fork: LangGraph's number of the step to go back to.
    step: int = Field(default=0, ge=0, le=limits.FORK_STEP)


class Prediction(Part):
    """Asks what a key holds when the last turn ends."""

    key: Name
    question: Text = ""


class Scenario(Graph):
    title: Text = ""
    notes: Text = ""
    turns: tuple[Turn, ...] = Field(default=(Turn(),), min_length=1)
    checkpointer: bool = False
    # What the stand-in model answers, call by call.
    replies: tuple[Expression, ...] = ()
    # By the step's address, such as "0.2" for the third row of the first turn.
    captions: dict[Name, Text] = Field(default_factory=dict)
    prediction: Prediction | None = None

    @model_validator(mode="after")
    def _within_limits(self) -> Self:
        graphs = list(self.graphs())
        for amount, limit in (
            (sum(len(graph.nodes) for _, graph in graphs), limits.NODES),
            (sum(len(graph.edges) for _, graph in graphs), limits.EDGES),
            (len(self.turns), limits.TURNS),
        ):
            if amount > limit:
                raise ValueError(f"A scenario can have at most {limit.text}.")
        if sum(map(len, self.expressions())) > limits.EXPRESSIONS:
            raise ValueError(f"A scenario's expressions can have at most {limits.EXPRESSIONS.text} in all.")
        if any(path.count("graph") > limits.SUBGRAPH_DEPTH for path, _ in graphs):
            raise ValueError(f"Subgraphs can nest at most {limits.SUBGRAPH_DEPTH.text} deep.")
        return self

    def expressions(self) -> list[str]:
        texts = [
            *self.replies,
            *(text for turn in self.turns for text in (*turn.values.values(), turn.answer)),
        ]
        for _, graph in self.graphs():
            texts += [text for node in graph.nodes for text in (*node.writes.values(), *node.in_place)]
            texts += [text for key in graph.keys for text in (key.custom, key.default)]
            texts += [route.to for route in graph.routes]
        return texts


class File(Part):
    name: Name
    text: str


class Project(Part):
    """Pasted or uploaded code. The first file is run; it can import the others."""

    files: tuple[File, ...] = Field(min_length=1)
    # For code that builds a graph and never calls it.
    input: Expression = ""
    replies: tuple[Expression, ...] = ()

    @model_validator(mode="after")
    def _distinct_files(self) -> Self:
        _refuse_repeats("a file named", (file.name for file in self.files))
        return self


Document = Scenario | Project
