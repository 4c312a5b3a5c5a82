"""Stands in for what tutorials expect around them: keys, a keyboard, a display, LangSmith."""

import builtins
import getpass
import os
import re
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any, NoReturn

import langsmith
from langchain_core.runnables.graph import Graph

from .modules import Tell, nothing, replace, supply

_PLACEHOLDER = "stand-in"
_SETTING = re.compile(r"""["'](\w*(?:_API_KEY|_TOKEN)|(?:LANGCHAIN|LANGSMITH|AZURE_OPENAI)_\w+)["']""")
_PICTURE = "Pictures that the code draws or displays are left out."


def stand_in_for_surroundings(source: str, tell: Tell) -> None:
    def returning(value: Any, sentence: str) -> Callable[..., Any]:
        def stand_in(*args: Any, **options: Any) -> Any:
            tell(sentence)
            return value

        return stand_in

    def load_dotenv(*args: Any, **options: Any) -> bool:
        tell("`load_dotenv` read no file. Any API key that the code names is a placeholder.")
        for name in _SETTING.findall(source):
            os.environ.setdefault(name, _PLACEHOLDER)
        return True

    def display(*values: Any, **options: Any) -> None:
        for value in values:
            if hasattr(value, "get_graph"):
                tell(_PICTURE)
            elif value is not None:
                print(value)

    dotenv = {
        "load_dotenv": load_dotenv,
        "find_dotenv": lambda *args, **options: "",
        "dotenv_values": returning({}, "`dotenv_values` read no file."),
    }
    shown: dict[str, Any] = {"display": display, "clear_output": lambda wait=False: None}
    shown |= dict.fromkeys(("Image", "SVG", "display_png", "display_svg"), returning(None, _PICTURE))
    shown |= dict.fromkeys(("Markdown", "HTML", "JSON", "Latex", "Code"), lambda data="", **options: data)
    userdata = SimpleNamespace(get=returning(_PLACEHOLDER, "Colab's `userdata` gave a placeholder."))
    replace(
        {
            "dotenv": dotenv.get,
            "IPython": nothing,
            "IPython.core": nothing,
            "IPython.display": shown.get,
            "IPython.core.display": shown.get,
            "google.colab": {"userdata": userdata}.get,
            "nest_asyncio": {"apply": lambda loop=None: None}.get,
        }
    )
    supply({"google": nothing})
    getpass.getpass = returning(_PLACEHOLDER, "`getpass` asked nobody and gave a placeholder.")
    vars(builtins).update(display=display, input=_no_keyboard)
    for method, picture in (("draw_mermaid_png", b""), ("draw_png", b""), ("draw_ascii", "")):
        setattr(Graph, method, returning(picture, _PICTURE))
    langsmith.configure(enabled=False)  # whatever the script puts into its environment


def _no_keyboard(prompt: Any = "") -> NoReturn:
    raise EOFError("`input()` has no keyboard here. Put the answer into the code.")
