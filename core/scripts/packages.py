"""Says how to get a module that a script could not import."""

import re

from ..trace.model import Trace

_MISSING = re.compile(r"No module named '([\w.]+)'")
# Only these, since the name of any other module says nothing sure about its package.
_NAMED_AFTER_MODULE = re.compile(r"lang(chain|graph)_\w+|langgraph\.checkpoint\.(sqlite|postgres)")


def install_advice(trace: Trace) -> list[str]:
    """A sentence for each missing module."""
    failures = filter(None, [*trace.script.cell_errors, trace.error])
    found = (_MISSING.match(each.message) for each in failures if each.type == "ModuleNotFoundError")
    return list(dict.fromkeys(_advice(match[1]) for match in found if match))


def _advice(module: str) -> str:
    if module.startswith("langchain."):
        return (
            f"LangChain 1 has no `{module}`. Its older modules are in `langchain_classic`: "
            "run `pip install langchain-classic` beside Reducer Playground, and import from there."
        )
    if known := _NAMED_AFTER_MODULE.match(module):
        package = re.sub(r"[._]", "-", known[0])
        return f"To get `{module}`, run `pip install {package}` beside Reducer Playground."
    return f"If `{module}` is a package, install it beside Reducer Playground. If it is yours, add its file."
