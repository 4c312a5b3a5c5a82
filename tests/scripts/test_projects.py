import json

import pytest

from core.cli.sources import read_source
from core.engine.documents import job_for
from core.errors import Refused
from core.scripts import read_project


def notebook(*sources, **fields):
    cells = [{"cell_type": "markdown", "metadata": {}, "source": "Words"}] + [
        {"cell_type": "code", "metadata": {}, "source": source, "outputs": [{"output_type": "x"}]}
        for source in sources
    ]
    return json.dumps({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 5} | fields)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("name", ["a.ipynb", "A.IPYNB", "a.ipynb.txt"])
def test_a_notebook_becomes_text_without_its_outputs(name, encoding):
    project = read_project([(name, notebook(["x = 'é'\r\n", "y = 2"], "print(x)").encode(encoding))])
    assert project.files[0].text == "# %%\nx = 'é'\ny = 2\n\n# %%\nprint(x)\n"
    assert [cell.name for cell in job_for(project).cells] == ["cell 1", "cell 2"]


def test_a_marker_inside_a_cell_does_not_split_it():
    cells = ["x = '''\n# %%\n'''", "", "y = 1"]
    job = job_for(read_project([("a.ipynb", notebook(*cells).encode())]))
    assert [cell.source.strip() for cell in job.cells] == cells


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (notebook("x")[:-5], "line 1 column"),
        ("[]", "cannot be read as a notebook"),
        (notebook(7), "cannot be read as a notebook"),
        (notebook("x", nbformat=9), "cannot be read as a notebook"),
        (notebook("x", metadata={"kernelspec": {"language": "typescript"}}), "in typescript"),
    ],
)
def test_a_notebook_that_cannot_be_used_is_refused(text, words):
    with pytest.raises(Refused, match=words):
        read_project([("a.ipynb", text.encode())])


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(
    "files",
    [
        {"use.py": "from graph import g\ng.invoke({})", "graph.py": "g = b.compile()\nllm.invoke('a')"},
        {"graph.py": "from agent.nodes import a", "nodes.py": "llm.invoke('a')", "__init__.py": ""},
        {"graph.py": "g = b.compile()", "test_graph.py": "import graph\ng.invoke({})", "other.py": ""},
        {"graph.py": "", "README.md": "```python\nimport graph\ng.invoke({})\n```", "data.csv": "a,b"},
        {"notes.md": "```python\nx = 1\n```", "data.csv": "a,b"},
    ],
)
def test_the_file_to_run_comes_first(files, order):
    project = read_project([(name, text.encode()) for name, text in files.items()][::order])
    assert (project.files[0].name, len(project.files)) == (next(iter(files)), len(files))


def test_hidden_files_are_left_out():
    project = read_project([(".env", b"KEY=1"), ("a.py", b"pass"), ("sub\\.env", b"")])
    assert [file.name for file in project.files] == ["a.py"]


def names_read(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)
    return sorted(file.name for file in read_source(str(folder / next(iter(files)))).files)


def test_the_command_line_takes_only_the_modules_that_a_script_imports(tmp_path):
    used = {
        "main.py": "import os, a, linked\ndef f():\n    from pack import b",
        "a.py": "import main",
        "pack/__init__.py": "",
        "pack/b.py": "from .c import x",
        "pack/c.py": "",
    }
    (tmp_path / "linked.py").symlink_to(tmp_path / ".env")
    assert names_read(tmp_path, used | {"unused.py": "", ".env": "KEY=1"}) == sorted(used)


def test_a_script_inside_a_package_finds_the_package(tmp_path):
    used = {"agent/graph.py": "from agent.state import S", "agent/state.py": "", "agent/__init__.py": ""}
    assert names_read(tmp_path, used) == sorted(used)


def test_a_file_of_another_kind_is_code_only_if_it_uses_langgraph(tmp_path):
    assert names_read(tmp_path, {"graph.py.txt": "import langgraph"}) == ["graph.py.txt"]
    with pytest.raises(Refused, match="not valid JSON"):
        names_read(tmp_path, {"scenario.yaml": "title: hello"})
