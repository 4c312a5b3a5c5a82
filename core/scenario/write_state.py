"""Writes a graph's reducers and state class."""

from pydantic import BaseModel

from .expressions import Context
from .listing import RESERVED, Listing, Problem
from .model import Graph, Key, Path
from .names import is_python_name
from .presets import EMPTY
from .reducers import REDUCERS
from .syntax import quoted

_PYTHON_TYPES = {"messages": "list", "any": "Any"}
_IN_ANNOTATIONS = ("list", "str", "int", "float", "bool", "dict", "set")
_PYDANTICS = frozenset([*dir(BaseModel), "Config", "mro"])


def write_state(listing: Listing, graph: Graph, path: Path, name: str) -> None:
    fields = [(key, (*path, "keys", index)) for index, key in enumerate(graph.keys)]
    annotations = [_annotation(listing, key, at) for key, at in fields]
    listing.block()
    if graph.style == "typeddict" and not all(is_python_name(key.name) for key in graph.keys):
        listing.line(f"{name} = TypedDict({quoted(name)}, {{")
        for (key, at), annotation in zip(fields, annotations, strict=True):
            listing.line(f"    {quoted(key.name)}: {annotation},", at)
        listing.line("})")
        return

    if graph.style == "dataclass":
        listing.line("@dataclass")
    base = {"typeddict": "(TypedDict)", "pydantic": "(BaseModel)", "dataclass": ""}[graph.style]
    listing.line(f"class {name}{base}:")
    for (key, at), annotation in zip(fields, annotations, strict=True):
        if graph.style == "typeddict":
            listing.line(f"    {key.name}: {annotation}", at)
        elif (
            _can_be_field(key.name, graph) and key.name not in " ".join(annotations).replace("]", " ").split()
        ):
            listing.line(f"    {key.name}: {annotation} = {_default(listing, graph, key, at)}", at)
        else:
            message = f"`{key.name}` cannot be a field of a class. Rename it, or use a TypedDict."
            listing.problems.append(Problem((*at, "name"), message))
            listing.line("    pass")
    if not fields:
        listing.line("    pass")


def _can_be_field(name: str, graph: Graph) -> bool:
    """A field with a default hides that name from the rest of the class body."""
    hides = name in RESERVED or name in _IN_ANNOTATIONS
    is_pydantics = graph.style == "pydantic" and (name.startswith(("_", "model_")) or name in _PYDANTICS)
    return is_python_name(name) and not hides and not is_pydantics


def starts_unset(key: Key) -> bool:
    return key.start == "unset" or (key.start == "auto" and REDUCERS[key.reducer].starts_unset)


def _annotation(listing: Listing, key: Key, path: Path) -> str:
    kind = _PYTHON_TYPES.get(key.type, key.type)
    if key.reducer == "replace":
        return kind
    if key.reducer == "custom":
        reference = listing.name(f"merge_{key.name}")
        body = listing.expression(key.custom, Context("reducer"), (*path, "custom"))
        listing.define(f"def {reference}(old, new):\n    return {body}", (*path, "custom"))
    else:
        reducer = REDUCERS[key.reducer]
        reference = reducer.reference.format(n=key.n)
        if reducer.source:
            listing.define(reducer.definition(key.n))
    return f"Annotated[{kind}{' | None' if starts_unset(key) and kind != 'Any' else ''}, {reference}]"


def _default(listing: Listing, graph: Graph, key: Key, path: Path) -> str:
    """Every field has one, or a node could not be handed a state that lacks the key."""
    field = "Field" if graph.style == "pydantic" else "field"
    if key.default:
        value = listing.expression(key.default, Context("value"), (*path, "default"))
        return f"{field}(default_factory=lambda: {value})"
    if key.type == "any" or (key.reducer != "replace" and starts_unset(key)):
        return "None"
    if key.type in ("str", "int", "float", "bool"):
        return EMPTY[key.type]
    return f"{field}(default_factory={_PYTHON_TYPES.get(key.type, key.type)})"
