import pytest

from core.errors import Refused

AGENT = '''
GRAPH
from langchain.chat_models import init_chat_model
from langchain.tools import tool
from langgraph.prebuilt import ToolNode, tools_condition
@tool
def multiply(a: int, b: int):
    """Multiplies two numbers."""
    return a * b
def get_weather(city: str):
    """The forecast."""
    return f"Rain in {city}"
llm = init_chat_model("openai:gpt-4o").bind_tools([multiply, get_weather], parallel_tool_calls=False)
builder = StateGraph(MessagesState).add_node("tools", ToolNode([multiply, get_weather]))
builder.add_node("ask", lambda state: {"messages": llm.invoke(state["messages"])})
builder.add_edge(START, "ask").add_conditional_edges("ask", tools_condition).add_edge("tools", "ask")
print([m.content for m in builder.compile().invoke({"messages": QUESTION})["messages"][1:]])
'''
STRUCTURED = """
from typing import Literal
from typing_extensions import TypedDict
from langchain_anthropic import ChatAnthropic
from pydantic import BaseModel, Field
class Route(BaseModel):
    why: str = Field(max_length=4)
    next: Literal["write", "FINISH"]
class Part(BaseModel):
    score: int = Field(ge=5, le=9)
    good: bool
class Plan(BaseModel):
    parts: list[Part]
    topics: list[str]
class Loose(TypedDict):
    n: float | None
class Tree(BaseModel):
    children: list["Tree"]
ask = lambda schema: ChatAnthropic(model_name="x").with_structured_output(schema, method="json_schema").invoke
"""


@pytest.mark.parametrize(
    ("module", "name"),
    [
        ("langchain_openai", "ChatOpenAI"),
        ("langchain_openai.chat_models.azure", "AzureChatOpenAI"),
        ("langchain_google_genai", "ChatGoogleGenerativeAI"),
        ("langchain_community.chat_models", "ChatOllama"),
        ("langchain.chat_models", "init_chat_model"),
    ],
)
def test_a_providers_model_is_stood_in_for_and_said_to_be(paste, module, name):
    trace = paste(f"""
        from {module} import {name}
        from langchain.messages import HumanMessage, trim_messages
        llm = {name}(model="m", temperature=0, api_key="k", streaming=True)
        print(llm.invoke("hi").content, llm.model_name, llm.get_num_tokens("12345678"))
        print(len(trim_messages([HumanMessage("word " * 20)] * 3, max_tokens=40, token_counter=llm)))
        print("".join(chunk.content for chunk in llm.stream("hi")), (await llm.ainvoke("a")).content)
    """)
    assert trace.stdout == "Reply to: hi m 2\n1\nReply to: hi Reply to: a\n"
    assert [sentence.split(" model.")[0] for sentence in trace.script.stood_in] == [f"`{name}` is a stand-in"]


def test_a_provider_that_can_be_imported_is_still_stood_in_for(paste):
    files = {"langchain_openai/__init__.py": "raise RuntimeError('the real one')"}
    source = "from langchain_openai import ChatOpenAI\nprint(ChatOpenAI().invoke('a').content)"
    assert paste(source, files=files).stdout == "Reply to: a\n"


@pytest.mark.parametrize(
    ("statement", "named"),
    [
        ("from langchain_openai import Unheard", "Unheard"),
        ("from langchain_tavily import TavilySearch", "langchain_tavily"),
        ("from langchain_community.tools import Search", "langchain_community.tools"),
    ],
)
def test_any_other_missing_import_is_named_with_its_line(paste, statement, named):
    error = paste(f"pass\n{statement}").error
    assert (named in error.message, error.place.line) == (True, 2)


@pytest.mark.parametrize(
    ("question", "replies", "said"),
    [
        ("What is 6 multiplied by 7?", (), ["", "42", "Reply to: 42"]),
        ("How is the weather in New York?", (), ["", "Rain in New York", "Reply to: Rain in New York"]),
        ("Hello", (), ["Reply to: Hello"]),
        ("Multiply 2 by 2", ('"No."',), ["No."]),
        (
            "Hello",
            (
                'AIMessage("", tool_calls=[{"name": "multiply", "args": {"a": 2, "b": 5}, "id": "1"}])',
                '"Ten"',
            ),
            ["", "10", "Ten"],
        ),
    ],
)
def test_tools_are_called_as_scripted_or_when_the_question_names_them(paste, question, replies, said):
    assert paste(AGENT.replace("QUESTION", repr(question)), replies=replies).stdout == f"{said}\n"


@pytest.mark.parametrize(
    ("expression", "replies", "printed"),
    [
        ('[ask(Route)("Go on").next for _ in "ab"]', (), "['write', 'FINISH']"),
        ('ask(Route)("Go on")', ('"FINISH"',), "why='Go o' next='FINISH'"),
        ('ask(Route)("Go on")', ('{"why": "so", "next": "FINISH"}',), "why='so' next='FINISH'"),
        ('ask(Route)("Go on")', ('\'{"why": "so"}\'',), "why='so' next='write'"),
        ('ask(Loose)("Take 2.5")', (), "{'n': 2.5}"),
        ('ask(Tree)("Go").children', (), "[]"),
        (
            'ask(Plan)("Be 100")',
            (),
            "parts=[Part(score=9, good=True), Part(score=5, good=True)] topics=['1. Be 100', '2. Be 100']",
        ),
    ],
)
def test_structured_output_fits_its_schema(paste, expression, replies, printed):
    trace = paste(f"{STRUCTURED}print({expression})", replies=replies)
    assert (trace.error, trace.stdout) == (None, printed + "\n")


def test_a_reply_is_checked_like_any_expression(paste):
    with pytest.raises(Refused, match=r'In reply 2: .* Try: "good day"'):
        paste("pass", replies=('"a"', "good day"))


def test_a_tutorials_opening_lines_do_not_stop_the_run(paste):
    trace = paste("""
        %%capture --no-stderr
        %pip install -U langgraph
        !echo it's done
        import getpass, os
        from dotenv import load_dotenv
        from IPython.display import Image, Markdown, display
        from langchain_core.tracers.context import _tracing_v2_is_enabled
        load_dotenv()
        os.environ["A_API_KEY"] = os.getenv("A_API_KEY")
        os.environ["B"] = getpass.getpass("Key: ")
        os.environ["LANGSMITH_TRACING"] = "true"
        GRAPH
        display(Image(graph.get_graph().draw_mermaid_png()), graph, Markdown("# Hi"))
        print(graph.invoke({"log": []}), _tracing_v2_is_enabled())
    """)
    assert (trace.error, trace.stdout, trace.stderr) == (None, "# Hi\n{'log': ['a']} False\n", "")
    assert [sentence.split()[0] for sentence in trace.script.stood_in] == [
        "`load_dotenv`",
        "`getpass`",
        "Pictures",
    ]
