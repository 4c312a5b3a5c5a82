import pytest

from core.lessons.course import changed, lessons
from core.lessons.judging import Fault
from core.scenario.renaming import rename_key

LINE = [["__start__", "books"], ["books", "news"], ["news", "wiki"]]


@pytest.fixture
def verdict(judge):
    def judged(name, changes):
        exercise = lessons()[name].exercise
        return judge(exercise, changed(exercise.scenario, changes))

    return judged


def searches(*more):
    return [*lessons()["parallel-conflict"].exercise.scenario.nodes, *more]


@pytest.mark.parametrize(
    ("name", "changes"),
    [
        ("state", {"nodes.1.writes.greeting": '"Hello, " + state["name"].title()'}),
        ("replace", {"keys.0.reducer": "add"}),
        ("parallel-conflict", {"keys.1.reducer": "sorted"}),
        ("parallel-conflict", {"keys.1.reducer": "custom", "keys.1.custom": "new + old"}),
        ("parallel-conflict", {"keys.1.reducer": "union", "keys.1.type": "set"}),
        ("merge-order", {"keys.1.reducer": "custom", "keys.1.custom": "min(old or new, new)"}),
        ("start-values", {"keys.1.reducer": "min", "keys.2.reducer": "append_safe"}),
        ("resetting", {"keys.0.reducer": "custom", "keys.0.custom": "old + new if new else []"}),
    ],
)
def test_another_right_repair_passes(verdict, name, changes):
    assert verdict(name, changes) is None


def test_parallel_nodes_may_write_keys_of_their_own(verdict):
    names = ["books", "news", "wiki"]
    nodes = [{"name": node.name, "writes": {node.name: node.writes["sources"]}} for node in searches()]
    gather = {"name": "gather", "writes": {"sources": " + ".join(f"state['{name}']" for name in names)}}
    changes = {
        "keys": [{"name": name} for name in ["topic", "sources", *names]],
        "nodes": [*nodes, gather],
        "edges": [edge for name in names for edge in (["__start__", name], [name, "gather"])],
    }
    assert verdict("parallel-conflict", changes) is None


def test_running_in_a_line_fails_even_with_a_reducer_and_idle_parallel_nodes(verdict):
    assert "lacks" in verdict("parallel-conflict", {"edges": LINE}).sentence
    idle = {"nodes": searches({"name": "x"}, {"name": "y"}), "keys.1.reducer": "add"}
    for edges in (LINE, [*LINE, ["__start__", "x"], ["__start__", "y"]]):
        assert "side by side" in verdict("parallel-conflict", idle | {"edges": edges}).sentence


def test_a_repair_that_suits_only_the_input_on_screen_is_shown_another(verdict):
    assert verdict("merge-order", {"keys.1.reducer": "first"}) == Fault(
        "At the end, `fare` holds the wrong value.", got="14", wanted="6", given="km = 2"
    )


def test_changing_the_input_does_not_help(verdict):
    assert verdict("state", {"turns.0.values.name": '"Ada"'}).given == 'name = "ADA", cards = 0'


@pytest.mark.parametrize(
    ("name", "changes", "sentence"),
    [
        ("replace", {}, 'At the end, `basket` lacks `"bread"` and `"pear"`.'),
        ("resetting", {}, 'At the end, `sent` lacks `["thanks"]`, and should not hold'),
        ("add", {}, 'At the end, `route` repeats `"home"` and `"port"`.'),
        ("add-messages", {}, "At the end, `messages` should not hold `ai: here is your soup`."),
        ("replace", {"keys.0.reducer": "custom"}, "has the right items in the wrong order."),
        ("state", {"nodes.1.writes": {}}, "At the end, `greeting` has no value."),
        ("state", {"nodes.1.writes.greeting": "hello"}, "The graph cannot run yet."),
        ("start-values", {}, "could not merge None from `night` into `alerts`."),
        ("threads", {"nodes.0.writes": {}, "checkpointer": True}, "model lacks `system: Be brief.`"),
        ("state", {"nodes.0.writes.name": 'interrupt("?")'}, "`name` holds the wrong value."),
    ],
)
def test_it_says_what_is_still_wrong(verdict, name, changes, sentence):
    assert sentence in verdict(name, changes).sentence


def test_a_renamed_key_is_asked_back(judge):
    exercise = lessons()["replace"].exercise
    assert "needs `fruit`" in judge(exercise, rename_key(exercise.solved, (), 1, "snack")).sentence


def test_a_node_that_now_runs_twice_is_half_a_repair(verdict):
    edges = [*lessons()["state"].exercise.scenario.edges, ("tidy", "greet")]
    assert verdict("state", {"edges": edges}) == Fault("At the end, `cards` holds the wrong value.", "2", "1")


def test_a_reducer_that_hides_the_repeats_is_half_a_repair(verdict):
    fault = verdict("add", {"keys.0.reducer": "unique", "keys.1.reducer": "add"})
    assert fault.sentence == 'At the end, `route` lacks `"port"` and `"island"`.'
    assert '["island", "port", "home"]' in fault.given


@pytest.mark.parametrize(
    ("name", "changes", "cause"),
    [
        ("merge-order", {"keys.1.reducer": "custom", "keys.1.custom": "min(old, new)"}, "`fare` starts at 0"),
        ("merge-order", {"keys.1.reducer": "custom", "keys.1.custom": "0"}, ""),
        ("start-values", {"keys.2.reducer": "append_safe"}, "`coldest` starts at 0"),
    ],
)
def test_a_start_value_is_blamed_only_when_it_is_the_cause(verdict, name, changes, cause):
    assert verdict(name, changes).cause.partition(", which nobody wrote")[0] == cause


def test_a_quoted_full_stop_ends_the_sentence(verdict):
    assert verdict("threads", {}).sentence.endswith("should not hold `system: Be brief.`")
