"""A student's code ends, with all that it started, as soon as nobody is waiting for it."""

import os
import signal
import socket
import subprocess
import sys
from concurrent.futures import CancelledError, ThreadPoolExecutor

import pytest

from tdsim.engine.own_code.check import check
from tdsim.files.code import read_code
from tdsim.files.places import resource
from tdsim.model.environments import built_in
from tdsim.model.learning.learner import Learner
from tdsim.model.stopping import Stop

WAIT = 15  # seconds; less than the time after which the code would be stopped anyway
# It starts a process that stays connected to the test for as long as it lives.
SPAWNING = """
import subprocess, sys, time
def learn(values, episode, parameters):
    program = "import socket; s = socket.create_connection({address}); s.recv(1)"
    subprocess.Popen([sys.executable, "-c", program])
    {runaway}
"""
UNINTERRUPTIBLE = "sum(range(10**10))"  # holds the GIL, so the child cannot stop itself
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such call")


@pytest.fixture
def server():
    with socket.create_server(("127.0.0.1", 0)) as listening:
        listening.settimeout(WAIT)
        yield listening


def written(folder, server, runaway):
    source = SPAWNING.format(address=server.getsockname(), runaway=runaway)
    (path := folder / "mine.py").write_text(source)
    return path


def checked(path):
    return check(Learner(code=read_code(path)), built_in("random-walk"), 1.0, 0, 3)


def ends(connection):
    with connection:
        connection.settimeout(WAIT)
        try:
            return connection.recv(1) == b""
        except ConnectionResetError:
            return True


def test_cancelling_ends_it(tmp_path, server):
    stop = Stop()
    with ThreadPoolExecutor(1) as thread:
        work = thread.submit(stop.run, checked, written(tmp_path, server, UNINTERRUPTIBLE))
        grandchild, _ = server.accept()
        stop.request()
        assert isinstance(work.exception(WAIT), CancelledError)
    assert ends(grandchild)


@posix_only
@pytest.mark.parametrize(
    ("sent", "runaway", "status"),
    [("SIGINT", UNINTERRUPTIBLE, 130), ("SIGKILL", "while True: time.sleep(0.01)", -9)],
)
def test_ending_the_command_ends_it(tmp_path, server, sent, runaway, status):
    command = [sys.executable, "-m", "tdsim", "check", written(tmp_path, server, runaway)]
    # A shell that runs the tests in the background makes them ignore Ctrl+C.
    with subprocess.Popen(
        command, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    ) as running:
        grandchild, _ = server.accept()
        os.kill(running.pid, getattr(signal, sent))
        assert running.wait(WAIT) == status
    assert ends(grandchild)


@posix_only
def test_a_forked_copy_does_not_answer_too(tmp_path):
    template = resource("templates/prediction_learn.py").read_text(encoding="utf-8")
    (path := tmp_path / "mine.py").write_text(f"import os\nos.fork()\n{template}", "utf-8")
    assert checked(path).agrees
