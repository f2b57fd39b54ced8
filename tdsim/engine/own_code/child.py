"""The child process that runs a student's code. It imports little, for a quick start.

It reads one pickled request, and writes a pickle for each job: the values after each episode, as
bytes; what went wrong, if anything did; the function's name; and the episodes that it played.
"""

import ctypes
import io
import os
import pickle
import signal
import sys
import threading
import time
import traceback
from collections.abc import Iterable
from contextlib import redirect_stdout
from pathlib import Path
from types import FrameType, ModuleType
from typing import Any

from tdsim.engine.own_code.shapes import Parameters, Session
from tdsim.engine.own_code.tables import Task, UsageError

_TRY_NUMBERS = '; for numbered states and a NumPy table, put STATES = "numbers" in the file'


class Runner:
    def __init__(self, path: str, source: str, patience: float, advice: dict[str, str]) -> None:
        """`advice` is what to say if the code asks for a parameter that its method lacks."""
        self._path, self._source, self._patience, self._advice = path, source, patience, advice
        self._replies = os.fdopen(os.dup(1), "wb")
        os.dup2(2, 1)  # whatever the student prints must not mix with the replies
        self._session: Session | None = None
        self._since = time.monotonic()
        self._replying = threading.Lock()

    def run(self, jobs: list[dict[str, Any]]) -> None:
        if sys.platform == "win32":
            _join_a_job_object()
        else:
            os.register_at_fork(after_in_child=self._replies.close)  # a copy must not reply too
        sys.path.insert(0, str(Path(self._path).parent))
        threading.Thread(target=self._watch, daemon=True).start()
        try:
            for job in jobs:
                with redirect_stdout(sys.stdout if job is jobs[0] else io.StringIO()):
                    self._session = Session(self._load, Task(**job), self._restart_clock)
                    self._session.run()
                self._reply("")
        except BaseException as error:
            self._reply(self._explain(error))
        finally:
            _exit()

    def _restart_clock(self, seconds: float) -> None:
        """The time limit begins again, and is so many seconds longer than usual."""
        self._since = time.monotonic() + seconds

    def _load(self) -> ModuleType:
        """Afresh, so that nothing which the file or its neighbours keep outlasts a job."""
        self._since = time.monotonic() + 3 * self._patience  # importing a library may take a while
        folder = Path(self._path).parent
        for name, loaded in list(sys.modules.items()):
            stem = str(folder / name.replace(".", os.sep))
            if str(getattr(loaded, "__file__", "")).startswith((f"{stem}.py", stem + os.sep)):
                del sys.modules[name]
        module = sys.modules["my_algorithm"] = ModuleType("my_algorithm")
        module.__file__ = self._path
        exec(compile(self._source, self._path, "exec"), vars(module))
        return module

    def _explain(self, error: BaseException) -> str:
        line = self._line(traceback.walk_tb(error.__traceback__))
        match error:
            case UsageError():
                return str(error)
            case SyntaxError():
                return f"line {error.lineno}: SyntaxError: {error.msg}"
            case AttributeError(obj=Parameters() as given, name=str(name)):
                known = f"it has {', '.join(vars(given))}"
                return f"{line}there is no parameters.{name}: {self._advice.get(name, known)}"
            case KeyError(args=(None,)):
                return f"{line}KeyError: None; the end, where next_state is None, is worth 0"
        has_names = self._session and not self._session.table.numbered
        hint = _TRY_NUMBERS if has_names and _expects_numbers(error) else ""
        return f"{line}{type(error).__name__}: {error!s:.200}{hint}"

    def _watch(self) -> None:
        parent = os.getppid()
        while time.monotonic() < self._since + self._patience and os.getppid() == parent:
            time.sleep(0.05)
        frame = sys._current_frames()[threading.main_thread().ident or 0]
        line = self._line(reversed(list(traceback.walk_stack(frame))))
        try:
            self._reply(
                f"{line}still running after {self._patience:g} s; is there an endless loop?"
            )
        finally:
            _exit()

    def _line(self, frames: Iterable[tuple[FrameType, int]]) -> str:
        """The innermost line that is in the student's own file."""
        lines = [line for frame, line in frames if frame.f_code.co_filename == self._path]
        return f"line {lines[-1]}: " if lines else ""

    def _reply(self, problem: str) -> None:
        with self._replying:
            done, self._session = self._session, None
            learned = done.learned.tobytes() if done else b""
            about = (done.shape, done.played) if done else ("", [])
            pickle.dump((learned, problem, *about), self._replies)
            self._replies.flush()


def _expects_numbers(error: BaseException) -> bool:
    """Whether this is what code for integer states and an array does to names and a dict."""
    match error:
        case IndexError() | TypeError() | AttributeError(obj=dict()):
            return True
        case KeyError(args=(key,)):
            return not isinstance(key, str)
    return False


def _exit() -> None:
    """Ends the student's threads and processes too, even if tdsim itself is gone."""
    if sys.platform != "win32" and os.getpgrp() == os.getpid():
        os.killpg(0, signal.SIGKILL)
    os._exit(0)


if sys.platform == "win32":

    def _join_a_job_object() -> None:
        """Windows then ends all that this process starts, as soon as it ends itself."""
        kernel, handle = ctypes.WinDLL("kernel32"), ctypes.c_void_p
        kernel.CreateJobObjectW.restype = handle
        job, this_process = handle(kernel.CreateJobObjectW(None, None)), handle(-1)
        limits = (ctypes.c_uint32 * 36)()  # JOBOBJECT_EXTENDED_LIMIT_INFORMATION, on 64 bits
        limits[4] = 0x2000  # LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
        kernel.SetInformationJobObject(job, 9, limits, ctypes.sizeof(limits))
        kernel.AssignProcessToJobObject(job, this_process)


if __name__ == "__main__":
    *about_the_file, jobs_to_do = pickle.load(sys.stdin.buffer)
    Runner(*about_the_file).run(jobs_to_do)
