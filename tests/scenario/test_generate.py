import pytest

from core.scenario.generate import generate
from tests.scenario.builders import final, in_line

ADD = {"reducer": "add"}


@pytest.mark.parametrize(
    ("fields", "path", "cause"),
    [
        ({"keys": []}, ("keys",), "Add a key"),
        ({"edges": []}, ("edges",), "Drag from START"),
        ({"routes": [{"source": "n0", "to": 'Send("no", 1)'}]}, ("routes", 0, "to"), "no node named `no`"),
        ({"turns": [{}, {"kind": "resume"}]}, ("turns", 1), "checkpointer"),
        ({"turns": [{"values": {"x": "["}}]}, ("turns", 0, "values", "x"), "not valid Python"),
        ({"turns": [{"kind": "update", "as_node": "no"}], "checkpointer": True}, ("turns", 0), "`no`"),
        ({"keys": [{"name": "x", "reducer": "custom", "custom": "a.b"}]}, ("keys", 0, "custom"), "`.b`"),
        ({"keys": [{"name": "a b"}], "style": "dataclass"}, ("keys", 0, "name"), "use a TypedDict"),
        ({"keys": [{"name": "Config"}], "style": "pydantic"}, ("keys", 0, "name"), "use a TypedDict"),
    ],
)
def test_a_problem_names_its_place(fields, path, cause):
    [problem] = generate(in_line(ADD, "[1]", **fields)).problems
    assert problem.path == path
    assert cause in problem.message


def test_a_failing_line_leads_back_to_its_expression(run):
    scenario = in_line(ADD, "[1]", "[1 / 0]")
    assert generate(scenario).paths[run(scenario).error.place.line] == ("nodes", 1, "writes", "x")


@pytest.mark.parametrize("to", ['"N1".lower()', '["n1"][:1]', 'tuple(["n1"])'])
def test_a_computed_route_leads_where_it_says(run, to):
    scenario = in_line(ADD, "[0]", "[1]", edges=[("__start__", "n0")], routes=[{"source": "n0", "to": to}])
    assert final(run(scenario)) == {"x": [0, 1]}


def test_a_write_that_mutates_makes_tasks_take_turns():
    assert "max_concurrency=1" in generate(in_line(ADD, '[state["x"].pop()]')).source
    assert "max_concurrency" not in generate(in_line(ADD, '[state["x"][0]]')).source


def test_a_turn_reads_the_state_before_it(run):
    turns = [{}, {"values": {"x": '[len(state["x"]) * 10]'}}]
    assert final(run(in_line(ADD, "[1]", turns=turns))) == {"x": [10, 1]}
    assert final(run(in_line(ADD, "[1]", turns=turns, checkpointer=True))) == {"x": [1, 10, 1]}


def test_one_answer_resumes_every_waiting_task(run):
    scenario = in_line(
        ADD,
        *['[interrupt("?")]'] * 2,
        edges=[("__start__", "n0"), ("__start__", "n1")],
        turns=[{}, {"kind": "resume", "answer": '"yes"'}],
        checkpointer=True,
    )
    assert final(run(scenario)) == {"x": ["yes", "yes"]}


def test_a_fork_from_a_step_that_never_was_says_so(run):
    trace = run(in_line(ADD, "[1]", turns=[{}, {"kind": "fork", "step": 9}], checkpointer=True))
    assert trace.error.message == "This thread has no step 9 to fork from."


def test_words_in_quotes_do_not_shape_the_script():
    words = '["ask the llm to .append( it"]'
    plain, wordy = (generate(in_line({}, text)).source for text in ('["a"]', words))
    assert wordy == plain.replace('["a"]', words)


@pytest.mark.parametrize("text", ["[1].append(2)", "[1] . append (2)", "list(map([1].append, [2]))"])
def test_a_change_in_place_runs_one_task_at_a_time_however_it_is_spelt(text):
    assert "max_concurrency=1" in generate(in_line({}, text)).source
