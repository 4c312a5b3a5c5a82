"""What must hold for every lesson, also one added later."""

import shutil
from pathlib import Path

import pytest

from core.errors import Refused
from core.lessons.course import changed, lessons, lessons_in
from core.lessons.predictions import make_quiz
from core.scenario import drawing, renaming
from core.scenario.model import Node
from core.trace.text import Printer, message_text

every_lesson = pytest.mark.parametrize("lesson", lessons().values(), ids=lessons())


def literal(value):
    if value.kind == "message":
        kind = {"human": "Human", "ai": "AI", "system": "System"}[value.data]
        return f"{kind}Message({message_text(value)!r})"
    return f"[{', '.join(map(literal, value.parts))}]" if value.kind == "list" else Printer().show(value)


@every_lesson
def test_it_starts_unsolved_and_its_solution_passes(lesson, judge):
    exercise = lesson.exercise
    assert judge(exercise, exercise.scenario).given == ""
    assert judge(exercise, exercise.solved) is None


@every_lesson
def test_the_solution_runs_and_sets_every_judged_key_on_every_input(lesson, run):
    for turns in lesson.exercise.trials:
        trace = run(lesson.exercise.solved.model_copy(update={"turns": turns}))
        assert not trace.failed
        assert set(lesson.exercise.judged) <= set(trace.runs[-1].state)


@every_lesson
def test_a_typed_in_answer_fails(lesson, run, judge):
    """The solution, with a last node that overwrites each key with the answer for the input on screen."""
    exercise, solved = lesson.exercise, lesson.exercise.solved
    answer = run(solved).runs[-1].state
    forms = {key.name: "{}" if key.reducer == "replace" else "Overwrite({})" for key in solved.keys}
    writes = {key: forms[key].format(literal(answer[key])) for key in exercise.judged}
    edges = [(source, "typed" if target == "__end__" else target) for source, target in solved.edges]
    typed = changed(solved, {"nodes": [*solved.nodes, Node(name="typed", writes=writes)], "edges": edges})
    ending = run(typed).runs[-1].state
    assert [literal(ending[key]) for key in writes] == [literal(answer[key]) for key in writes]
    assert judge(exercise, typed) is not None


@every_lesson
def test_deleting_the_nodes_fails(lesson, judge):
    scenario = lesson.exercise.solved
    for node in scenario.nodes:
        scenario = drawing.delete_node(scenario, (), node.name)
        assert judge(lesson.exercise, scenario) is not None


@every_lesson
def test_renamed_and_added_nodes_pass(lesson, judge):
    scenario = lesson.exercise.solved
    for index in range(len(scenario.nodes)):
        scenario = renaming.rename_node(scenario, (), index, f"n{9 - index}")
    extra = {"nodes": [*scenario.nodes, Node(name="idle")], "edges": [*scenario.edges, ("__start__", "idle")]}
    assert judge(lesson.exercise, changed(scenario, extra)) is None


@every_lesson
def test_its_question_has_distinct_choices_and_uses_each_mistake(lesson, run):
    quiz = make_quiz(lesson.predict.scenario, run, lesson.predict.mistakes)
    assert len({choice.meaning for choice in quiz.choices}) == len(quiz.choices) >= 3
    assert [choice for choice in quiz.choices if not choice.feedback] == [quiz.right]
    assert {mistake.feedback for mistake in lesson.predict.mistakes} <= {c.feedback for c in quiz.choices}


def test_the_runs_give_the_answers_that_the_explanations_describe(run):
    described = {
        "state": "30",
        "replace": '["tides"]',
        "add": '["soak", "wash", "soak", "wash", "rinse"]',
        "parallel-conflict": "The run raises `InvalidUpdateError`.",
        "merge-order": '["archive", "news", "web"]',
        "start-values": "0",
        "your-own": '["paid", "paid", "shipped"]',
        "resetting": '["shop", "cook", "rest"]',
        "add-messages": "human: 2 + 2?\nai: 4\nhuman: Sure?\nai: Fixed.",
        "threads": "human: Hi\nsystem: Be brief.\nai: Reply to: Hi\n"
        "human: Bye\nsystem: Be brief.\nai: Reply to: Bye",
        "trimming": "ai: Hello\nhuman: Help",
        "incident": '["timeout", "timeout", "slow db"]',
    }
    predicts = {name: lessons()[name].predict for name in described}
    quizzes = {name: make_quiz(each.scenario, run, each.mistakes) for name, each in predicts.items()}
    assert {name: quiz.right.text for name, quiz in quizzes.items()} == described
    assert {quiz.choices.index(quiz.right) for quiz in quizzes.values()} == {0, 1, 2, 3}


def test_a_lesson_file_that_cannot_be_used_is_named(tmp_path):
    first = min((Path(__file__).parents[2] / "lessons").iterdir())
    shutil.copy(first, tmp_path / "2-same.toml")
    (tmp_path / "10-empty.toml").touch()
    with pytest.raises(Refused, match=r"10-empty\.toml"):
        lessons_in(tmp_path)
    shutil.copy(first, tmp_path / "3-same.toml")
    with pytest.raises(Refused, match="Two lessons are named `same`"):
        lessons_in(tmp_path)
