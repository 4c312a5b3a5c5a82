"""Values and steps made from plain data, with no worker."""

from core.trace.model import Step, Task, Write
from core.trace.values import Value


def value(data):
    if isinstance(data, Value):
        return data
    if isinstance(data, dict):
        return Value("dict", "", [value(part) for pair in data.items() for part in pair])
    if isinstance(data, list | tuple | set):
        return Value(
            type(data).__name__, "", list(map(value, sorted(data) if isinstance(data, set) else data))
        )
    return Value("scalar", data, [])


def message(role, content, id=None, **fields):
    return Value("message", role, value({"content": content, "id": id, **fields}).parts)


def step(old, *results, number=1):
    """The key `x` goes from `old` through each (node, result). None stands for unset."""
    merged = [value(result) for _, result in results]
    before = {} if old is None else {"x": value(old)}
    return Step(
        number=number,
        tasks=[Task(node=node) for node, _ in results],
        writes=[Write(task=at, key="x", update=v, how="reduced", result=v) for at, v in enumerate(merged)],
        before=before,
        state={"x": merged[-1]} if merged else before,
    )
