import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest

from core import limits
from core.engine.job import Cell, Job
from core.engine.pool import Cancelled, Pool, shared_pool
from core.engine.processes import Spawner, shared_launcher
from core.errors import Refused

ON_LINUX = pytest.mark.skipif(sys.platform != "linux", reason="the limit is Linux's own")
WRITE_TO_LINE = "import sys\nline = sys.stdout.buffer._outbox._line\nline.write({!r})\nline.flush()\n"


def script(source):
    return Job(kind="script", cells=(Cell(name="graph.py", source=source),))


@pytest.mark.parametrize(
    ("ending", "kind", "words"),
    [
        ("import sys; sys.exit(3)", "SystemExit", "`sys.exit` with: 3"),
        ("raise KeyboardInterrupt", "KeyboardInterrupt", ""),
        ("input('Name: ')", "EOFError", "no keyboard"),
        ("import os; os._exit(7)", "WorkerExit", "exit status 7"),
        ("import ctypes; ctypes.string_at(0)", "WorkerExit", "ended before the run did"),
        ("def f(): f()\nf()", "RecursionError", "recursion"),
        ("while True: print('x' * 10_000)", "LimitExceeded", "printed more than"),
        ("for n in range(10**6): open(str(n), 'w').close()", "LimitExceeded", "wrote more than"),
        (WRITE_TO_LINE.format(b"nonsense\n"), "LimitExceeded", "could not be read"),
        pytest.param("x = bytearray(10**10)", "MemoryError", "more memory", marks=ON_LINUX),
        pytest.param(
            "x = [bytes(570 * 10**6)]\nwhile True: x = [x, str(id(x))]",
            "MemoryError",
            "more memory",
            marks=ON_LINUX,
        ),
        pytest.param("open('a', 'wb').write(bytes(10**8))", "OSError", "wrote more than", marks=ON_LINUX),
        pytest.param(
            "import tempfile\nwhile True: tempfile.TemporaryFile().write(bytes(10**6))",
            "LimitExceeded",
            "wrote more than",
            marks=ON_LINUX,
        ),
    ],
)
def test_each_bad_ending_is_named_and_keeps_the_steps_before_it(paste, ending, kind, words):
    trace = paste(f'GRAPH\ngraph.invoke({{"log": []}})\n{ending}')
    assert (trace.error.type, words in trace.error.message) == (kind, True), trace.error
    assert [step.nodes for step in trace.runs[0].steps] == [["__start__"], ["a"]]


@pytest.mark.parametrize(
    "ending",
    [
        "import sys; sys.exit(0); 1 / 0",
        "exit(); 1 / 0",
        "import sys; sys.stdout.close()",
        "import threading, time; threading.Thread(target=time.sleep, args=[60], daemon=True).start()",
        "from concurrent.futures import ThreadPoolExecutor as P; pool = P(); pool.submit(int).result()",
    ],
)
def test_an_ordinary_ending_is_no_error(paste, ending):
    trace = paste(f"print('a', end='')\n{ending}")
    assert (trace.error, trace.stdout) == (None, "a")


def test_a_flood_of_threads_is_ended(paste):
    error = paste("import threading\nwhile True: threading.Timer(60, id).start()").error
    assert limits.THREADS.text in error.message


def test_a_thread_that_never_ends_is_named(paste):
    trace = paste("""
        import sys, threading
        limits = sys.modules["_playground.limits"]
        limits.LEFTOVER_THREADS = limits.Limit(0, "seconds", "")
        threading.Thread(target=threading.Event().wait, name="poller").start()
    """)
    assert "`poller` was still running" in trace.error.message


@pytest.mark.parametrize(
    ("limit", "amount", "source", "words"),
    [
        ("SCRIPT_CPU", (0, "seconds"), "while True: pass", "computed for longer"),
        ("SCRIPT_CPU", (0, "seconds"), "sum(range(10**12))", "computed for longer"),
        ("WALL_TIME", (0, "seconds"), "import time; time.sleep(60)", "took longer"),
        ("MEMORY", (30, "MB"), "import time\nx = b'a' * 10**8\ntime.sleep(60)", "more memory"),
    ],
)
def test_the_watchdog_ends_a_run_at_its_limit(paste, monkeypatch, limit, amount, source, words):
    shared_pool().can_confine()
    monkeypatch.setattr(limits, limit, limits.Limit(*amount, ""))
    error = paste(source).error
    assert (error.limit, words in error.message) == (True, True)


def test_drawn_graphs_carry_on_while_scripts_hold_every_worker_they_can():
    launches, cancel = threading.Semaphore(0), threading.Event()

    class Counting:
        def launch(self, *, confine):
            launches.release()
            return shared_launcher().launch(confine=confine)

    pool, sleeper = Pool(Counting()), script("import time; time.sleep(60)")
    with ThreadPoolExecutor(limits.WORKERS) as threads:
        sleeping = [threads.submit(pool.run, sleeper, cancel, True) for _ in range(limits.WORKERS)]
        for _ in range(1 + limits.SCRIPT_WORKERS):
            launches.acquire()
        printed = pool.run(Job.drawn("print(1)")).stdout
        still_sleeping = not any(future.done() for future in sleeping)
        cancel.set()
    assert (printed, still_sleeping) == ("1\n", True)
    assert {type(future.exception()) for future in sleeping} == {Cancelled}


def test_without_fork_scripts_run_only_when_allowed(paste):
    pool = Pool(Spawner())
    assert not pool.can_confine()
    with pytest.raises(Refused, match="cannot confine"):
        pool.run(script("pass"))
    trace = paste('GRAPH\nimport os\nprint(os.getcwd(), end="")\ngraph.invoke({"log": []})', pool=pool)
    assert (trace.runs[0].steps[-1].nodes, os.path.exists(trace.stdout)) == (["a"], False)
    assert pool.run(Job.drawn("print(1)")).stdout == "1\n"


SERVER = """
import sys, time
from core.engine import processes
from core.engine.job import Job
launcher = getattr(processes, sys.argv[1])()
worker = launcher.launch(confine=False)
worker.wait_until_ready()
worker.jobs.write(Job.drawn("print(1)\\nwhile True: pass").model_dump_json().encode() + b"\\n")
worker.jobs.flush()
worker.replies.readline()
print(worker.scratch, flush=True)
time.sleep(60)
"""


@pytest.mark.parametrize("launcher", [pytest.param("Forker", marks=ON_LINUX), "Spawner"])
def test_nothing_is_left_when_the_server_is_killed(launcher, tmp_path):
    with subprocess.Popen(
        [sys.executable, "-c", SERVER, launcher],
        stdout=subprocess.PIPE,
        cwd=Path(__file__).parents[2],
        env=os.environ | {"TMPDIR": str(tmp_path)},
    ) as server:
        assert os.path.isdir(server.stdout.readline().strip())
        started = psutil.Process(server.pid).children(recursive=True)
        server.kill()
    _, alive = psutil.wait_procs(started, timeout=20)
    assert (len(started), [p for p in alive if p.status() != psutil.STATUS_ZOMBIE]) == (2, [])
    assert list(tmp_path.iterdir()) == []
