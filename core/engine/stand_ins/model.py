"""The stand-in for a script's chat models."""

import json
from collections import Counter, deque
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, ClassVar

from langchain_core.messages import AIMessage, BaseMessage
from langchain_core.messages.utils import count_tokens_approximately
from langchain_core.outputs import ChatResult
from langchain_core.utils.function_calling import convert_to_openai_tool
from pydantic import ConfigDict

from ...scenario.stand_in import StandInModel
from .samples import Sampler, Schema, words

_CHARACTERS_PER_TOKEN = 4
_OPTIONAL = (None, False, "auto", "none")


class ScriptModel(StandInModel):
    """Takes any provider's options. A script's models share one list of replies, in the order of calls."""

    model_config = ConfigDict(extra="allow")

    scripted: ClassVar[deque[Any]] = deque()
    tool_uses: ClassVar[Counter[str]] = Counter()

    model: Any = "stand-in"
    model_name: Any = "stand-in"
    temperature: Any = None
    max_tokens: Any = None

    def __init__(self, model: Any = "stand-in", **options: Any) -> None:
        super().__init__(**{"model": model, "model_name": model} | options)

    def bind_tools(self, tools: Sequence[Any], *, tool_choice: Any = None, **options: Any) -> Any:
        return self.bind(tools=list(map(convert_to_openai_tool, tools)), tool_choice=tool_choice, **options)

    def with_structured_output(self, schema: Any = None, *, include_raw: bool = False, **options: Any) -> Any:
        schema = schema or {"title": "Answer", "type": "object", "properties": {}}
        return super().with_structured_output(schema, include_raw=include_raw)

    def get_token_ids(self, text: str) -> list[int]:
        return list(map(ord, text[::_CHARACTERS_PER_TOKEN]))

    def _generate(self, messages: Any, *args: Any, **options: Any) -> ChatResult:
        tools = [tool["function"] for tool in options.get("tools") or () if "function" in tool]
        choice = options.get("tool_choice")
        try:
            reply = self.scripted.popleft()
        except IndexError:
            reply = None
        if tools and choice not in _OPTIONAL and not isinstance(reply, AIMessage):
            named = [tool for tool in tools if repr(tool["name"]) in repr(choice)]
            reply = self._call(_closest(named or tools, messages) or (named or tools)[0], messages, reply)
        elif reply is None and choice != "none" and messages and messages[-1].type == "human":
            tool = _closest(tools, messages)
            reply = tool and self._call(tool, messages)
        if isinstance(reply, dict):
            reply = json.dumps(reply, default=str)
        result = StandInModel(replies=() if reply is None else (reply,))._generate(messages)
        message: Any = result.generations[0].message
        sent, received = count_tokens_approximately(messages), count_tokens_approximately([message])
        message.usage_metadata = {
            "input_tokens": sent,
            "output_tokens": received,
            "total_tokens": sent + received,
        }
        return result

    def _call(self, tool: Schema, messages: list[BaseMessage], reply: Any = None) -> AIMessage:
        sampler = Sampler(_question(messages), self.tool_uses[tool["name"]])
        self.tool_uses[tool["name"]] += 1
        arguments = sampler.sample({"type": "object"} | tool.get("parameters", {}))
        if isinstance(reply, str) and reply.lstrip().startswith("{"):
            with suppress(ValueError):
                reply = json.loads(reply)
        if isinstance(reply, dict):
            arguments |= reply
        elif reply is not None and arguments:
            fields = tool["parameters"]["properties"]
            fitting = [name for name in arguments if reply in fields[name].get("enum", ())]
            fitting += [name for name, value in arguments.items() if type(value) is type(reply)]
            arguments[(fitting or list(arguments))[0]] = reply
        call = {"name": tool["name"], "args": arguments, "id": f"call_{self.tool_uses.total()}"}
        return AIMessage("", tool_calls=[call])


def _question(messages: list[BaseMessage]) -> str:
    asked = [message for message in messages if message.type == "human"] or messages
    return str(asked[-1].text).strip() if asked else ""


def _closest(tools: list[Schema], messages: list[BaseMessage]) -> Schema | None:
    """The tool whose name and description share most words with the question, if any does."""
    asked = words(_question(messages))

    def shared(tool: Schema) -> tuple[int, int]:
        return len(asked & words(tool["name"])), len(asked & words(tool.get("description", "")))

    return max((tool for tool in tools if any(shared(tool))), key=shared, default=None)
