"""Every limit, with its reason. A test holds the table in docs/hosting.md to these."""

from typing import Self

MB = 1_000_000


class Limit(int):
    """A number that knows its unit and why it is there."""

    text: str
    reason: str

    def __new__(cls, amount: int, unit: str, reason: str) -> Self:
        limit = super().__new__(cls, amount * MB if unit == "MB" else amount)
        limit.text = f"{amount:,} {unit}"
        limit.reason = reason
        return limit


LINK = Limit(200_000, "characters", "A link. Browsers take more, but mail and chat do not.")
DOCUMENT = Limit(2, "MB", "A scenario file, or a link once it is unpacked.")
CODE = Limit(500_000, "characters", "Pasted code, all files together. The server parses it.")
FILE = Limit(30, "MB", "One file as read. Notebooks carry pictures that are then dropped.")
KEYS = Limit(100, "keys", "A drawn state. The timeline has a column for each.")
NODES = Limit(300, "nodes", "A drawn graph, subgraphs included. Graphviz lays it out on every edit.")
EDGES = Limit(1_000, "edges", "A drawn graph, subgraphs included, for the same reason.")
TURNS = Limit(200, "turns", "A drawn scenario.")
SUBGRAPH_DEPTH = Limit(5, "levels", "Drawn subgraphs inside one another.")
NAME = Limit(100, "characters", "The name of a key, node or thread. It has to fit in a diagram.")
EXPRESSION = Limit(20_000, "characters", "One expression, note or caption.")
EXPRESSIONS = Limit(200_000, "characters", "All expressions of one scenario. The server checks each of them.")
EXPRESSION_DEPTH = Limit(60, "levels", "Nesting in one expression. Python's compiler recurses over it.")
DRAWN_STEPS = Limit(2_000, "super-steps", "One turn of a drawn graph, set as LangGraph's `recursion_limit`.")
STEPS = Limit(15_000, "super-steps", "All runs of one script. Above LangGraph's own default of 10,007.")
DRAWN_CPU = Limit(5, "seconds", "Processor time for a drawn graph, which normally needs milliseconds.")
SCRIPT_CPU = Limit(15, "seconds", "Processor time for a script.")
WALL_TIME = Limit(40, "seconds", "A run by the clock. Tutorials sleep to imitate slow work.")
MEMORY = Limit(600, "MB", "What a run may add to its worker's memory.")
OUTPUT = Limit(1, "MB", "What a script prints.")
TRACE = Limit(40, "MB", "What a worker sends back. Steps hold changes, not whole states.")
VALUE_DEPTH = Limit(40, "levels", "Nesting recorded of one value. Deeper parts show as `…`.")
EXACT_WATCH = Limit(200, "containers", "In a larger value, swapping an item for an equal one can go unseen.")
VALUE_SIZE = Limit(2_000_000, "parts", "One recorded value. Each item, and ten characters, is a part.")
WORKERS = Limit(8, "workers", "Runs at one time. Long runs drop to the lowest priority.")
QUEUE = Limit(200, "runs", "Runs waiting for a worker. A whole class can edit at one instant.")
PROJECT_FILES = Limit(200, "files", "An uploaded project, or a script with the modules that it imports.")
SCRIPT_WORKERS = Limit(6, "workers", "Scripts at one time, so that slow ones never hold up drawn graphs.")
SCRATCH = Limit(20, "MB", "The files in a script's scratch folder.")
SCRATCH_FILES = Limit(1_000, "files", "Files and folders in a script's scratch folder.")
OPEN_FILES = Limit(256, "files", "What a script holds open at one time, sockets and pipes included.")
THREADS = Limit(250, "threads", "One run. LangGraph uses at most 32 for a step.")
LEFTOVER_THREADS = Limit(5, "seconds", "Waiting for threads that still run when a script's last line has.")
PROBED_CALLS = Limit(8, "calls", "Probed closely for each node and reducer; then the 16th, 32nd and so on.")
PROBED_PARTS = Limit(100_000, "objects", "Copied in a run to try reducers again. Later merges go untried.")
FIXES = Limit(3, "fixes", "Offered for one finding. Each costs a run.")
UPDATES = Limit(8, "updates", "On the Reducers page, where each edit runs two graphs for every reducer.")
TESTED_VALUE = Limit(100, "parts", "A typed value that joins a reducer's tests, which try it in every pair.")
GROWTH_UPDATES = Limit(200, "updates", "One try of whether a reducer's value keeps growing.")
GROWTH_PARTS = Limit(50_000, "parts", "Where that try stops early, since a value that doubles fills memory.")
ANSWER = Limit(2_000, "characters", "A typed prediction. It is kept in the link or in the browser.")
SHOWN_TEXT = Limit(100_000, "characters", "One value, or printed output, on the page. Downloads hold all.")
LISTED_ITEMS = Limit(2_000, "items", "Listed under Whole value; the last ones.")
LISTED_UPDATES = Limit(20, "updates", "Listed in full under Whole value.")
CAPTIONS = Limit(40, "super-steps", "Offered a caption in the form. A file can caption any step.")
KEPT_ITEMS = Limit(1_000_000, "items", "The N of keep last N. It only has to stop absurd numbers.")
NODE_SECONDS = Limit(1_000_000, "seconds", "How long a drawn node is said to take. Nothing waits for it.")
FORK_STEP = Limit(
    1_000_000, "super-steps", "The step that a fork goes back to. No drawn thread gets further."
)
CELLS = Limit(60_000, "cells", "A timeline: each step's keys or writes, whichever are more.")
SCRIPT_KEYS = Limit(300, "keys", "One graph of a script.")
COMPARED = Limit(600_000, "items", "Matched one by one in a timeline. Later rewrites show as replaced whole.")
DOWNLOAD = Limit(5_000_000, "parts", "A CSV from the page, which repeats each value at every step.")
EXPORT = Limit(100_000_000, "parts", "CSV or JSON from the command line, for the same reason.")
