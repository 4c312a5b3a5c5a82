import json
import random

import pytest

from core.engine.documents import job_for
from core.errors import Refused
from core.scenario.model import File, Project
from core.scripts import BadScript, as_python, editor_line, find_secrets, with_lines
from core.scripts.source import tree_of

CODE = 'def f(n):\n    return n + 1\n\nx = f(1)\ny = "a\u00a0b"'


def pasted(text, name="graph.py"):
    return Project(files=(File(name=name, text=text),))


def sources(text, name="graph.py"):
    return [(cell.first_line, cell.source.strip()) for cell in job_for(pasted(text, name)).cells]


def each_line(prefix, text=CODE):
    return "\n".join(prefix + line for line in text.split("\n"))


@pytest.mark.parametrize(
    ("text", "line_of_x"),
    [
        ("\ufeff" + CODE.replace("\n", "\r\n"), 4),
        (CODE.replace("\n", "\r"), 4),
        (each_line("    "), 4),
        (each_line("\t"), 4),
        ("import os\n" + each_line("    "), 5),
        ("\u200b" + CODE.replace(" ", "\u00a0"), 4),
        (each_line("\u00a0 "), 4),
        (f"```python\n{CODE}\n```", 5),
        (f"```\n{CODE}\n```", 5),
        (f"{CODE}\n```", 4),
        (each_line("      ", f"```Python\n{CODE}\n```"), 5),
        (f"Here's the code:\n\n```py\n{CODE}\n```\n\nIt prints:\n```\n2\n```\n```bash\nls\n```", 7),
        (each_line("> ", f"```python\n{CODE}\n```"), 5),
        ('>>> def f(n):\n...     return n + 1\n...\n>>> x = f(1)\n>>> x\n2\n>>> y = "a\u00a0b"', 4),
        ('In [1]: def f(n):\n   ...:     return n + 1\n\nIn [2]: x = f(1)\nIn [3]: y = "a\u00a0b"', 4),
        (f"pip install langgraph\n!pip install a \\\n  b\n!echo (it's\nlen?\n{CODE}", 9),
        (CODE.replace("x =", "%time x =").replace("    return", "    !ls\n    files = !ls\n    return"), 6),
    ],
)
def test_copied_code_runs_and_keeps_its_line_numbers(text, line_of_x):
    (cell,) = job_for(pasted(text)).cells
    names = {}
    exec(cell.source, names)
    assert (names["x"], names["y"]) == (2, "a\u00a0b")
    assert cell.first_line + cell.source.partition("x = f")[0].count("\n") == line_of_x


TRICKY = 'p = """\n```python\n%pip\n>>> 1\n  !a\u00a0\n```\n# %%\n"""\nq = (7\n% 2\n!= 0)\n'


def test_valid_python_is_never_altered():
    assert job_for(pasted(TRICKY)).cells[0].source == TRICKY


def test_a_repair_leaves_strings_and_operators_alone():
    assert job_for(pasted(TRICKY + "%pip install a")).cells[0].source == TRICKY + "# %pip install a"


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("x = 1\nNow we add a node.\ny = 2\nThat's all", 2, "prose"),
        ("x = 1\n\nOutput:\n{'a': 1}", 3, "prose"),
        ("1. Define the state\nx = 1", 1, "prose"),
        ("x = 1\nif x\n    pass", 2, "expected ':'"),
        ("x = 1\nreturn x", 2, "outside function"),
        ("x = 1\ny = “a”", 2, "invalid character"),
        ("x = 1\ny = '\0'", 2, "null bytes"),
        (TRICKY + "def f(:", 12, "not valid Python"),
        ("Text\n\n```python\nx = (\n```", 4, "never closed"),
        ("x = " + "-" * 100_000 + "1", 1, "not valid Python"),
        (" \n", 1, "no Python code"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_what_cannot_run_is_refused_at_its_line(text, line, words):
    with pytest.raises(BadScript, match=words) as refusal:
        job_for(pasted(text))
    assert (refusal.value.file, refusal.value.line) == ("graph.py", line)


def test_markdown_runs_the_python_blocks_that_a_reader_sees():
    text = (
        '=== "Tab"\n\n    ```python title="a.py"\n    a = 1\n    ```\n\n'
        "<details>\n~~~{.python}\nb = 2\n~~~\n</details>\n\n"
        "<!--\n```python\nhidden = 1\n```\n-->\n\n```js\nc = 3\n```\n"
    )
    assert sources(text, "NOTES.MD") == [(4, "a = 1"), (9, "b = 2")]


def test_markdown_with_no_languages_runs_what_is_python():
    assert sources("Text\n\n    a = 1\n\nIt prints\n\n    so it is\n", "a.md") == [(3, "a = 1")]


def test_a_cell_in_another_language_is_skipped():
    assert sources("# %%\n%%bash\nls\n# %%\n%%time\nx = 1", "a.ipynb") == [
        (1, "# %%bash\n# ls\n#"),
        (1, "# %%time\nx = 1"),
    ]


def test_a_notebooks_json_can_be_pasted():
    cells = [{"cell_type": "code", "metadata": {}, "source": ["x = 1\n", "y = 2"], "outputs": []}]
    text = json.dumps({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4})
    assert sources(text) == [(1, "x = 1\ny = 2")]


def test_a_place_in_a_trace_leads_to_the_editors_line():
    project = Project(
        files=(File(name="a.ipynb", text="# %%\nx = 1\n\n# %% Two\ny\nz"), File(name="b.py", text=""))
    )
    places = [("cell 1", 1), ("cell 2", 2), ("b.py", 7), ("cell 3", 1)]
    assert [editor_line(project, *place) for place in places] == [
        ("a.ipynb", 2),
        ("a.ipynb", 6),
        ("b.py", 7),
        None,
    ]


def test_any_text_is_read_or_refused():
    parts = [
        *(
            "x = 1",
            "def f():",
            "await g()",
            "@d",
            "async with a as b: c: int = 1",
            "'''",
            '"',
            "(",
            ")",
            "\\",
        ),
        *("```", "```python", ">>> ", "... ", "%%time", "%time ", "!a", "# %%", "<!--", "> ", "Some words"),
        *("    ", "\t", "\u00a0", "\x0c", "\u2028", "\r", '{"nbformat"', *"\n" * 12),
    ]
    rng, read = random.Random(1), 0
    for _ in range(1_500):
        text = "".join(rng.choices(parts, k=rng.randrange(12)))
        project = pasted(text, rng.choice(["a.py", "a.md", "a.ipynb"]))
        assert find_secrets(project) == []
        try:
            with_lines(project, ["import os"])
            exported = as_python(project)
        except Refused:
            continue
        compile(exported, "export", "exec")
        read += bool(tree_of(exported).body)
    assert read > 20
