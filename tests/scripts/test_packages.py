import pytest

from core.scripts import install_advice
from core.trace.failure import Failure
from core.trace.model import Trace


@pytest.mark.parametrize(
    ("module", "package"),
    [
        ("langchain_text_splitters", "langchain-text-splitters"),
        ("langchain_community.tools", "langchain-community"),
        ("langgraph.checkpoint.sqlite", "langgraph-checkpoint-sqlite"),
        ("langchain.chains", "langchain-classic"),
        ("utils", None),
    ],
)
def test_a_package_is_named_only_where_the_module_tells_it(module, package):
    [advice] = install_advice(
        Trace(error=Failure(type="ModuleNotFoundError", message=f"No module named '{module}'"))
    )
    assert f"`pip install {package}`" in advice if package else "pip install" not in advice
