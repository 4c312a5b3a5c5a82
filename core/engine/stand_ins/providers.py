"""Turns every model provider's chat model into the stand-in."""

from typing import Any

from langchain_core import messages

from .model import ScriptModel
from .modules import Tell, drawn_from, nothing, replace, supply

_PROVIDERS = (
    *("anthropic", "aws", "azure_ai", "cerebras", "cohere", "deepseek", "fireworks", "google_genai"),
    *("google_vertexai", "groq", "huggingface", "ibm", "litellm", "mistralai", "nvidia_ai_endpoints"),
    *("ollama", "openai", "openrouter", "perplexity", "together", "upstage", "xai"),
    *("community.chat_models", "community.llms"),
)
# Modules that tutorials still import, which only passed on names from these.
_PASSED_ON = {
    "langchain.prompts": ("langchain_core.prompts",),
    "langchain.schema": (
        "langchain_core.messages",
        "langchain_core.documents",
        "langchain_core.output_parsers",
    ),
}
_EMBEDDING_SIZE = 64


def stand_in_for_models(replies: tuple[str, ...], tell: Tell) -> None:
    names = {name: getattr(messages, name) for name in messages.__all__} if replies else {}
    ScriptModel.scripted.extend(eval(reply, names) for reply in replies)

    def lookup(name: str) -> Any:
        if name == "BaseChatModel":
            return drawn_from("langchain_core.language_models")(name)
        if name == "init_chat_model" or (name[0].isupper() and "Chat" in name):
            return _chat_model(name, tell)
        if name.endswith("Embeddings"):
            return _embeddings(name, tell)
        if name[0].isupper() and name.endswith(("LLM", "AI", "Ollama", "Endpoint")):
            return _text_model(name, tell)
        return None

    replace(
        {f"langchain_{provider}.": lookup for provider in _PROVIDERS} | {"langchain.chat_models.": lookup}
    )
    supply({"langchain_community": nothing})
    supply({name: drawn_from(*modules) for name, modules in _PASSED_ON.items()})


def _chat_model(name: str, tell: Tell) -> type[ScriptModel]:
    class Model(ScriptModel):
        def __init__(self, *args: Any, **options: Any) -> None:
            tell(f"`{name}` is a stand-in model. No real model was called, and its replies are made up.")
            super().__init__(*args, **options)

    Model.__name__ = Model.__qualname__ = name
    return Model


def _text_model(name: str, tell: Tell) -> Any:
    from langchain_core.output_parsers import StrOutputParser

    model = _chat_model(name, tell)
    return lambda *args, **options: model(*args, **options) | StrOutputParser()


def _embeddings(name: str, tell: Tell) -> Any:
    def embeddings(*args: Any, **options: Any) -> Any:
        from langchain_core.embeddings import DeterministicFakeEmbedding

        tell(f"`{name}` is a stand-in. Its vectors are made up, so a search finds arbitrary documents.")
        return DeterministicFakeEmbedding(size=_EMBEDDING_SIZE)

    return embeddings
