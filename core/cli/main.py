"""Parses the command line and reports refusals."""

import argparse
import os
import sys
from collections.abc import Callable, Sequence

_SOURCE = "an example's name, a link, a scenario file, a script, a notebook or a Markdown file"


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="reducer-playground",
        description="See how LangGraph merges state. With no command, serves the app.",
    )
    parser.add_argument("--port", type=int, help="default: 8501, or the next free one")
    parser.add_argument(
        "--host", default="127.0.0.1", help="0.0.0.0 serves your network; default: this machine only"
    )
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")
    commands.add_parser("examples", help="list the examples")

    def command(name: str, summary: str, *formats: str) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=summary, description=summary.capitalize() + ".")
        added.add_argument("source", metavar="SOURCE", help=_SOURCE)
        if formats:
            added.add_argument("--format", choices=formats, default=formats[0], type=str.lower)
        return added

    run = command("run", "print the timeline", "table", "json", "csv", "markdown")
    check = command("check", "print the findings", "text", "json")
    command("export", "print the script, scenario or diagram", "python", "scenario", "svg", "dot")
    link = command("link", "print a permalink")
    link.add_argument("--base", metavar="URL", default="", help="where the app is served")
    link.add_argument("--with-secrets", action="store_true", help="even if the code holds a key")
    for each in (run, check, link):
        each.add_argument("--input", default="", help="for code that builds a graph and never calls it")
    return parser


def main(
    arguments: Sequence[str] | None = None, serve: Callable[[str, int | None], int] | None = None
) -> int:
    """`serve` is passed in because `core` never imports Streamlit."""
    parser = _parser()
    options = vars(parser.parse_args(arguments))
    command, host, port = options.pop("command"), options.pop("host"), options.pop("port")
    if command is None:
        return serve(host, port) if serve else parser.error("name a command")

    from ..engine.processes import shared_launcher

    if command in ("run", "check"):
        shared_launcher()  # LangGraph loads in the worker while the imports below load here
    from ..errors import Refused
    from ..trace.tables import for_terminal
    from .commands import COMMANDS

    sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    try:
        status = COMMANDS[command](**options)
        sys.stdout.flush()
    except Refused as refusal:
        print(f"reducer-playground: {for_terminal(str(refusal))}", file=sys.stderr)
        return 2
    except BrokenPipeError:  # as under `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except KeyboardInterrupt:
        return 130
    return status
