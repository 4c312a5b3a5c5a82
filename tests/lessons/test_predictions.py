import pytest

from core import limits
from core.errors import Refused
from core.lessons.course import lessons
from core.lessons.predictions import make_quiz
from core.scenario.model import Scenario


def writing(update, **key):
    return Scenario(
        keys=[{"name": "k", **key}],
        nodes=[{"name": "a", "writes": {"k": update} if update else {}}],
        edges=[["__start__", "a"]],
        prediction={"key": "k"},
    )


@pytest.mark.parametrize(
    ("update", "typed", "is_right"),
    [
        ('["a", "b"]', "[ 'a','b', ]", True),
        ('["a", "b"]', "[“a”, “b”]", True),
        ('["a", "b"]', '["b", "a"]', False),
        ("2.0", "1 + 1", True),
        ("2", '"2"', False),
        ("0.1 + 0.2", "0.3", True),
        ("None", "null", True),
        ("[]", "{}", False),
        ("{1, 2}", "{2, 1}", True),
        ('{"a": 1, "b": 2}', '{"b": 2, "a": 1}', True),
        ('[AIMessage("Hi", id="7")]', '[AIMessage("Hi")]', True),
        ('[AIMessage("Hi")]', '[("assistant", "Hi")]', True),
        ('[HumanMessage("Hi")]', '[{"role": "user", "content": "Hi"}]', True),
        ('[AIMessage("Hi")]', '[HumanMessage("Hi")]', False),
        ("", "None", False),
    ],
)
def test_a_typed_answer_is_compared_by_value(run, update, typed, is_right):
    quiz = make_quiz(writing(update, type="any"), run)
    assert (quiz.read(typed, run) is quiz.right) == is_right


def test_a_wrong_answer_names_the_reducer_that_gives_it(run):
    quiz = make_quiz(lessons()["resetting"].predict.scenario, run)
    assert quiz.read("['rest']", run).feedback == "That is what replace would do, with no reducer."
    assert "sorted merge" in quiz.read("['cook', 'rest', 'shop']", run).feedback
    assert quiz.read("['nap']", run).feedback == ""


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("", "Type a value"),
        ("bees", "Text needs quotes"),
        ("[1,", "not valid Python"),
        ("1 / 0", "ZeroDivisionError"),
        ("open('x')", "not available"),
        ("#nothing", "not one of the choices"),
        ("1" * (limits.ANSWER + 1), "at most"),
    ],
)
def test_what_is_no_answer_is_refused(run, typed, cause):
    with pytest.raises(Refused, match=cause):
        make_quiz(writing("1", type="int"), run).read(typed, run)


def test_a_lone_choice_is_not_offered(run):
    assert make_quiz(writing('"a"', type="str"), run).choices == []


def test_an_error_can_always_be_chosen(run):
    quiz = make_quiz(writing("1 / 0", type="int"), run)
    assert quiz.right.text == "The run raises `ZeroDivisionError`."
    assert quiz.right in quiz.choices


@pytest.mark.parametrize(
    ("name", "typed", "is_right"),
    [
        ("parallel-conflict", "InvalidUpdateError", True),
        ("parallel-conflict", "error", True),
        ("parallel-conflict", "It raises an invalidupdateerror.", True),
        ("parallel-conflict", "TypeError", False),
        ("parallel-conflict", '"error"', False),
        ("state", "error", False),
        ("merge-order", "InvalidUpdateError", False),
    ],
)
def test_an_error_can_be_typed(run, name, typed, is_right):
    quiz = make_quiz(lessons()[name].predict.scenario, run)
    assert (quiz.read(typed, run).meaning == quiz.right.meaning) == is_right


def test_a_question_makes_no_run_beyond_its_choices(run):
    predict, ran = lessons()["add"].predict, []

    def counted(scenario):
        ran.append(scenario)
        return run(scenario)

    quiz = make_quiz(predict.scenario, counted, predict.mistakes, run(predict.scenario))
    assert len(ran) == len(quiz.wrong) == 3
