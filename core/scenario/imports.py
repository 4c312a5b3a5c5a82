"""What generated source can import. A catalogue reducer that needs another name adds it here."""

from collections.abc import Container, Iterable, Mapping

_MODULES = ("itertools", "operator", "re")
_STANDARD = {
    "collections": "Counter",
    "dataclasses": "dataclass field",
    "typing": "Annotated Any TypedDict",
}
_THIRD_PARTY = {
    "langchain_core.language_models": "BaseChatModel",
    "langchain_core.messages": "AIMessage HumanMessage RemoveMessage SystemMessage ToolMessage trim_messages",
    "langchain_core.messages.utils": "count_tokens_approximately",
    "langchain_core.outputs": "ChatGeneration ChatResult",
    "langgraph.checkpoint.memory": "InMemorySaver",
    "langgraph.graph": "END START StateGraph",
    "langgraph.graph.message": "REMOVE_ALL_MESSAGES add_messages",
    "langgraph.types": "Command Overwrite Send interrupt",
    "pydantic": "BaseModel Field",
}
IMPORTABLE = frozenset([*_MODULES, *" ".join((_STANDARD | _THIRD_PARTY).values()).split()])


def import_lines(used: Container[str], modules: Iterable[str], exports: Mapping[str, str]) -> list[str]:
    """For those that are used, of whole `modules` and of the names that each of `exports` has."""
    lines = [f"import {module}" for module in modules if module in used]
    for module, names in exports.items():
        if wanted := [name for name in names.split() if name in used]:
            lines.append(f"from {module} import {', '.join(wanted)}")
    return lines


def import_block(used: Container[str]) -> list[str]:
    standard, others = import_lines(used, _MODULES, _STANDARD), import_lines(used, (), _THIRD_PARTY)
    return [*standard, "", *others] if standard and others else standard + others
