"""The stand-in chat model. The class is copied into generated scripts, so it uses nothing of ours."""

from typing import Any

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage
from langchain_core.messages.utils import count_tokens_approximately
from langchain_core.outputs import ChatGeneration, ChatResult


class StandInModel(BaseChatModel):
    """Gives its scripted replies in order, then echoes. It needs no key and no network."""

    replies: Any = ()
    calls: int = 0

    @property
    def _llm_type(self) -> str:
        return "stand-in"

    def _generate(self, messages: Any, *args: Any, **kwargs: Any) -> ChatResult:
        if self.calls < len(self.replies):
            reply = self.replies[self.calls]
        else:
            asked = [message for message in messages if message.type != "system"] or messages
            reply = f"Reply to: {asked[-1].text[:60]}" if asked else "Reply to nothing"
        self.calls += 1
        message = reply.model_copy() if isinstance(reply, AIMessage) else AIMessage(str(reply))
        message.response_metadata = {"model_name": "stand-in"}
        return ChatResult(generations=[ChatGeneration(message=message)])

    def get_num_tokens_from_messages(self, messages: Any, *args: Any, **kwargs: Any) -> int:
        return count_tokens_approximately(messages)
