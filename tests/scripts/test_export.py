import os
import subprocess
import sys

from core.scenario.model import File, Project
from core.scripts import as_python


def printed(folder, files, **fields):
    source = as_python(Project(files=[File(name=name, text=text) for name, text in files.items()], **fields))
    environment = os.environ | {"TMPDIR": str(folder)}
    return subprocess.check_output([sys.executable, "-"], input=source, text=True, env=environment)


def test_a_script_is_exported_as_it_is():
    text = "# A comment\nx  =  1\n"
    assert as_python(Project(files=(File(name="a.py", text=text),))) == text


def test_a_notebook_runs_in_plain_python(tmp_path):
    cells = [
        "%pip install a\nimport asyncio",
        "from __future__ import annotations",
        "Not Python at all",
        "async def count():\n    yield 1\nx: int = await asyncio.sleep(0, 1)",
        "async for n in count():\n    x += n\n    text = '''a\nb'''\ndisplay(x, repr(text))",
    ]
    assert printed(tmp_path, {"a.ipynb": "".join(f"# %%\n{cell}\n" for cell in cells)}) == "2 'a\\nb'\n"


def test_a_project_carries_its_other_files(tmp_path):
    files = {
        "main.py": "from .a import x\nfrom pack.b import y\nprint(x, y)",
        "a.py": "x = 1",
        "pack/b.py": "y = 2",
    }
    assert printed(tmp_path, files) == "1 2\n"


def test_the_input_becomes_a_call(tmp_path):
    source = "from langgraph.graph import START, StateGraph\n"
    source += 'app = StateGraph(dict).add_node("a", lambda s: s | {"b": 2}).add_edge(START, "a").compile()'
    assert printed(tmp_path, {"a.py": source}, input='{"a": true}') == "{'a': True, 'b': 2}\n"
