"""Runs generated programs one after another. One that raises does not stop the rest."""

import json

_LONGEST_MESSAGE = 500


def main(sources: list[str]) -> None:
    for source in sources:
        failure = None
        try:
            exec(source, {"__name__": "__main__", "print": lambda state: None})
        except Exception as error:
            failure = {"type": type(error).__name__, "message": str(error)[:_LONGEST_MESSAGE]}
        print(json.dumps(failure))
