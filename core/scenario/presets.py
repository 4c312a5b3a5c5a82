"""Ready-made expressions, for people who would rather click than type."""

from .model import Graph, Key
from .routes import literal_for
from .syntax import quoted

EMPTY = {"list": "[]", "messages": "[]", "str": '""', "int": "0", "float": "0.0", "bool": "False"}
EMPTY |= {"dict": "{}", "set": "set()", "any": "None"}


def first_write(key: Key, node: str, number: int = 1) -> str:
    """Something for a new node to write, so that it shows in the timeline at once."""
    name = quoted(node)
    if key.type == "list" and key.reducer == "upsert":
        return f'[{{"id": 1, "by": {name}}}]'
    return {
        "list": f"[{name}]",
        "messages": f"[AIMessage({quoted(f'Hello from {node}')})]",
        "int": str(number),
        "float": f"{number}.0",
        "bool": "True",
        "dict": f"{{{name}: {number}}}",
        "set": f"{{{name}}}",
    }.get(key.type, name)


def first_input(key: Key) -> str:
    return '[HumanMessage("Hello")]' if key.type == "messages" else first_write(key, "input")


def write_presets(key: Key, node: str | None) -> dict[str, str]:
    """By label. With `node` None they are for a turn, which cannot pause."""
    held = f"state[{quoted(key.name)}]"
    presets = {"A value": first_write(key, node or "input")}
    if key.type == "messages":
        presets = {
            "Human message": '[HumanMessage("Hello")]',
            "AI message": '[AIMessage("Hello")]',
            "System message": '[SystemMessage("Be brief.")]',
            "System message with a fixed id": '[SystemMessage("Be brief.", id="system")]',
            "Tool message": '[ToolMessage("Result", tool_call_id="call-1")]',
            "Message as a dict": '[{"role": "user", "content": "Hello"}]',
            "Message as a tuple": '[("user", "Hello")]',
            "Message as a string": '"Hello"',
            "Ask the stand-in model": f"[llm.invoke({held})]",
            "Ask it with trimmed history": (
                f"[llm.invoke(trim_messages({held}, max_tokens=30, token_counter=llm, include_system=True))]"
            ),
            "Answer its tool calls": (
                f'[ToolMessage("Result", tool_call_id=call["id"]) for call in {held}[-1].tool_calls]'
            ),
            "Edit the last, by id": f'[{held}[-1].model_copy(update={{"content": "Edited"}})]',
            "Redact digits, by id": (
                f'[m.model_copy(update={{"content": re.sub(r"\\d", "*", m.content)}}) for m in {held}]'
            ),
            "Remove the first, by id": f"[RemoveMessage(id={held}[0].id)]",
            "Keep the last 2": f"[RemoveMessage(id=m.id) for m in {held}[:-2]]",
            "Remove all": "[RemoveMessage(id=REMOVE_ALL_MESSAGES)]",
        }
    elif key.type in ("int", "float"):
        presets["One more than it holds"] = f"{held} + 1"
    presets |= {
        "What it already holds": held,
        "None": "None",
        "Reset with Overwrite": f"Overwrite({EMPTY[key.type]})",
    }
    return presets | ({"Pause and ask (interrupt)": 'interrupt("Go on?")'} if node else {})


def first_condition(graph: Graph) -> str:
    """A condition that a loop over the first suitable key soon makes false."""
    for key in graph.keys:
        held = f"state[{quoted(key.name)}]"
        if key.type in ("int", "float"):
            return f"{held} < 3"
        if key.type in ("list", "messages", "dict", "set", "str"):
            return f"len({held}) < 5"
    return f"state[{quoted(graph.keys[0].name)}]" if graph.keys else "True"


def route_presets(graph: Graph, target: str) -> dict[str, str]:
    """`target` is a node."""
    lists = [f"state[{quoted(key.name)}]" for key in graph.keys if key.type == "list"]
    return {
        "If, else end": f"{literal_for(target)} if {first_condition(graph)} else END",
        "Send, once for each item": (
            f'[Send({quoted(target)}, {{"item": item}}) for item in {lists[0] if lists else "[1, 2, 3]"}]'
        ),
    }


def first_edit_in_place(key: Key) -> str:
    held = f"state[{quoted(key.name)}]"
    return {
        "list": f'{held}.append("edited")',
        "messages": f'{held}[-1].content = "Edited"',
        "dict": f'{held}["edited"] = True',
        "set": f'{held}.add("edited")',
    }.get(key.type, f"{held} = {first_write(key, 'edited')}")
