import pytest

from core.scenario.model import File, Project
from core.scripts import Secret, find_secrets

MADE_UP = "a1B2" * 8


def found(line):
    return find_secrets(Project(files=(File(name="a.py", text=""), File(name="b.py", text=f"\r\n{line}"))))


@pytest.mark.parametrize(
    ("line", "masked"),
    [
        (f'ChatOpenAI(api_key="sk-proj-{MADE_UP}")', "sk-pro…"),
        (f"# %env LANGSMITH_API_KEY=lsv2_pt_{MADE_UP}", "lsv2_p…"),
        (f'os.environ["MISTRAL_API_KEY"] = "{MADE_UP}"', "a1B2a1…"),
        (f'token=SecretStr("{MADE_UP}")', "a1B2a1…"),
        (f'{{"Authorization": "Bearer {MADE_UP}"}}', "a1B2a1…"),
        ('"postgresql://me:h0rse-st4ple@example.com/db"', "h0r…"),
    ],
)
def test_a_key_is_found_and_masked(line, masked):
    assert found(line) == [Secret("b.py", 2, masked)]


@pytest.mark.parametrize(
    "line",
    [
        'api_key = "sk-..."',
        'api_key = "sk-your-openai-api-key-here"',
        'api_key = os.getenv("OPENAI_API_KEY")',
        'name = "task-with-a-very-long-name-indeed"',
        'messages_key="conversation_history"',
    ],
)
def test_what_only_mentions_a_key_is_left_alone(line):
    assert found(line) == []


def test_the_input_and_replies_go_into_a_link_too():
    key = f'"sk-{MADE_UP}"'
    project = Project(files=(File(name="a.py", text=""),), input=key, replies=('"a"', key))
    assert [(secret.file, secret.line) for secret in find_secrets(project)] == [("input", 1), ("replies", 2)]
