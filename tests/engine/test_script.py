import pytest

from core.errors import Refused
from core.trace.report import report


def finals(trace):
    return [run["steps"][-1]["state"] for run in report(trace)["runs"]]


def where(failure):
    return failure.type, failure.place.file, failure.place.line


@pytest.mark.parametrize(
    "call",
    [
        'graph.invoke({"log": []})',
        'list(graph.stream({"log": []}))',
        'await graph.ainvoke({"log": []})',
        'async for _ in graph.astream({"log": []}): pass',
        'import asyncio; asyncio.run(graph.ainvoke({"log": []}))',
        'if __name__ == "__main__": graph.invoke({"log": []})',
        'import threading; threading.Timer(0.05, graph.invoke, [{"log": []}]).start()',
    ],
)
def test_each_way_to_call_a_graph_is_recorded(paste, call):
    trace = paste(f"GRAPH\n{call}")
    assert (finals(trace), trace.error, trace.script.suggested_input) == ([{"log": ["a"]}], None, "")


@pytest.mark.parametrize("call", ["graph.batch", "await graph.abatch"])
def test_a_batch_is_reported_in_input_order_and_still_runs_side_by_side(paste, call):
    trace = paste(f"""
        GRAPH
        import threading, time
        from langgraph.checkpoint.memory import InMemorySaver
        class SlowForEarlyInputs(InMemorySaver):
            def get_tuple(self, config):
                time.sleep(0.03 - 0.01 * int(config["configurable"]["thread_id"]))
            async def aget_tuple(self, config):
                await __import__("asyncio").to_thread(self.get_tuple, config)
        together = threading.Barrier(3, timeout=10)
        builder = StateGraph(State).add_node("a", lambda state: {{"log": [together.wait() >= 0]}})
        graph = builder.add_edge(START, "a").compile(SlowForEarlyInputs())
        threads = [{{"configurable": {{"thread_id": n}}}} for n in range(3)]
        print({call}([{{"log": [n]}} for n in range(3)], threads))
    """)
    assert finals(trace) == [{"log": [n, True]} for n in range(3)]
    assert trace.stdout == f"{finals(trace)}\n"


def test_a_batch_goes_on_after_an_input_that_never_starts(paste):
    trace = paste("""
        GRAPH
        configs = [{"recursion_limit": 0}, {}]
        print([type(r).__name__ for r in graph.batch([{"log": []}] * 2, configs, return_exceptions=True)])
    """)
    assert trace.stdout == "['ValueError', 'dict']\n"


def test_an_exception_points_at_the_users_line_and_keeps_earlier_runs(paste):
    trace = paste('GRAPH\ngraph.invoke({"log": []})\nprint("so far", end="")\nimport no_such_package')
    assert where(trace.error) == ("ModuleNotFoundError", "graph.py", 10)
    assert "no_such_package" in trace.error.message
    assert (len(trace.runs), trace.stdout) == (1, "so far")


def test_later_cells_run_after_one_that_raises_or_is_not_python(paste):
    trace = paste("# %%\nx = 1\n1 / 0\n# %%\nx = (\n# %%\nprint(x)\nGRAPH\n", "notes.ipynb")
    assert list(map(where, trace.script.cell_errors)) == [
        ("ZeroDivisionError", "cell 1", 2),
        ("SyntaxError", "cell 2", 1),
    ]
    assert (trace.stdout, trace.error) == ("1\n", None)


def test_a_notebook_that_never_gets_to_a_graph_fails_with_its_first_error(paste):
    trace = paste("# %%\nimport no_such_package\n# %%\nStateGraph(dict)", "notes.ipynb")
    assert (where(trace.error), len(trace.script.cell_errors)) == (("ModuleNotFoundError", "cell 1", 1), 2)


def test_cells_share_an_event_loop_and_future_imports(paste):
    trace = paste(
        """
        # %%
        from __future__ import annotations
        import asyncio
        await asyncio.sleep(0)
        task = asyncio.create_task(asyncio.sleep(0.01, "done"))
        # %%
        def later(x: NotYet): pass
        print(await task)
        """,
        "notes.ipynb",
    )
    assert (trace.stdout, trace.script.cell_errors) == ("done\n", [])


def test_markdown_blocks_count_the_files_lines(paste):
    text = "Text\n```python\ndef f():\n    1 / 0\n```\nMore\n```py\nimport inspect\n"
    trace = paste(text + "print(inspect.getsource(f))\nf()\n```", "notes.md")
    assert list(map(where, trace.script.cell_errors)) == [("ZeroDivisionError", "notes.md", 4)]
    assert trace.stdout == "def f():\n    1 / 0\n\n"


@pytest.mark.parametrize(
    ("main", "statement", "name"),
    [
        ("graph.py", "from state import Box", "state.py"),
        ("graph.py", "from .state import Box", "state.py"),
        ("graph.py", "from src.agent.state import Box", "state.py"),
        ("graph.py", "from core.state import Box", "core/state.py"),
        ("agent/graph.py", "from .state import Box", "agent/state.py"),
        ("agent/graph.py", "from agent.state import Box", "agent/state.py"),
        ("agent/graph.py", "from state import Box", "agent/state.py"),
    ],
)
def test_a_projects_own_modules_are_the_users_code(paste, main, statement, name):
    module = "class Box:\n    def __init__(self): self.n = 1\n    def fail(self): 1 / 0"
    trace = paste(f'GRAPH\n{statement}\ngraph.invoke({{"log": [Box()]}})\nBox().fail()', main, {name: module})
    assert finals(trace) == [{"log": [{"n": 1}, "a"]}]
    assert where(trace.error) == ("ZeroDivisionError", name, 3)


def test_a_projects_data_can_be_read(paste):
    source = (
        'import pathlib\nprint(open("a.txt").read(), pathlib.Path(__file__).with_name("a.txt").read_text())'
    )
    assert paste(source, files={"a.txt": "é"}).stdout == "é é\n"


@pytest.mark.parametrize("name", ["../a.py", "/a.py", "a//b.py", "C:a.py", "a\\b.py", "graph.py/a.py", "."])
def test_a_file_name_cannot_leave_the_project(paste, name):
    with pytest.raises(Refused, match="cannot be the name of a file"):
        paste("pass", files={name: ""})


def test_what_is_printed_after_the_script_has_ended_stays_out(paste):
    source = """
        GRAPH
        def noisy(old, new):
            print("merging")
            return old + new
        class Noisy(TypedDict):
            log: Annotated[list, noisy]
        builder = StateGraph(Noisy)
        for name in "ab":
            builder.add_node(name, lambda state, name=name: {"log": [name]}).add_edge(START, name)
        builder.compile().invoke({"log": []})
    """
    assert paste(source, probes=True).stdout == "merging\n" * 3


def test_the_usual_libraries_work(paste):
    trace = paste("""
        import datetime, logging, sqlite3, ssl, sys, tempfile, threading, zoneinfo
        import numpy
        with tempfile.TemporaryDirectory() as folder:
            database = sqlite3.connect(f"{folder}/a.db")
            database.executescript("pragma journal_mode=wal; create table t(x); insert into t values (1)")
            print(database.execute("select x from t").fetchall(), numpy.arange(3).sum())
            database.close()
        print(datetime.datetime(2025, 1, 1, tzinfo=zoneinfo.ZoneInfo("Europe/Oslo")).utcoffset())
        together = threading.Barrier(100)
        for _ in range(100):
            threading.Thread(target=together.wait).start()
        logging.warning("careful")
        sys.stdout.reconfigure(encoding="utf-8")
    """)
    assert (trace.error, trace.stdout, trace.stderr) == (
        None,
        "[(1,)] 3\n1:00:00\n",
        "WARNING:root:careful\n",
    )
