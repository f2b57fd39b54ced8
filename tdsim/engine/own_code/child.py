"""The child process that runs a student's `learn`. Standard library only, for a quick start.

It reads one pickled request, and writes a pickle for each job: the values after each episode, as
bytes, and what went wrong, if anything did.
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
from array import array
from collections.abc import Callable, Iterable
from contextlib import redirect_stdout
from numbers import Real
from pathlib import Path
from types import FrameType, ModuleType, SimpleNamespace
from typing import Any


class Mistake(Exception):
    """Something about the student's file that needs no traceback."""


class Parameters(SimpleNamespace):
    """The third argument of `learn`."""


class Runner:
    def __init__(self, path: str, source: str, patience: float, advice: dict[str, str]) -> None:
        """`advice` is what to say if the code asks for a parameter that its method lacks."""
        self._path, self._source, self._patience, self._advice = path, source, patience, advice
        self._replies = os.fdopen(os.dup(1), "wb")
        os.dup2(2, 1)  # whatever the student prints must not mix with the replies
        self._learned = array("d")
        self._since = time.monotonic()
        self._replying = threading.Lock()
        self._changes_in_place = False  # as opposed to returning its values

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
                    self._do(self._load(), **job)
                self._reply("")
        except BaseException as error:
            self._reply(self._explain(error))
        finally:
            _exit()

    def _load(self) -> Callable[..., Any]:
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
        learn: Callable[..., Any] | None = getattr(module, "learn", None)
        if not callable(learn):
            raise Mistake("there is no function learn(values, episode, parameters)")
        return learn

    def _do(
        self,
        learn: Callable[..., Any],
        values: dict[str, Any],
        episodes: list[list[Any]],
        parameters: dict[str, Any],
    ) -> None:
        states, given = list(values), Parameters(**parameters, memory={})
        latest, unused = _numbers(values, states), None
        for episode in episodes:
            self._since = time.monotonic() + len(episode) * len(states) / 1e6
            returned = learn(values, list(episode), given)
            if isinstance(returned, tuple) and returned and hasattr(returned[0], "keys"):
                returned = returned[0]  # as in `return values, counts`
            if hasattr(returned, "keys"):
                values.update(returned)
            elif _numbers(values, states) != latest:
                self._changes_in_place = True  # so what it returns is something else, such as δ
            elif _length(returned) == len(states) and not self._changes_in_place:
                values.update(zip(states, returned, strict=True))
            elif _length(returned):
                unused = returned
            latest = _numbers(values, states)
            self._learned.extend(latest)
        if unused is not None and not self._changes_in_place:
            del self._learned[:]
            raise Mistake(
                f"learn changed nothing in values, and returned {len(unused):,} items for "
                f"{len(states):,} states; return a dict, or a number for each, in values' order"
            )

    def _explain(self, error: BaseException) -> str:
        line = self._line(traceback.walk_tb(error.__traceback__))
        match error:
            case Mistake():
                return str(error)
            case SyntaxError():
                return f"line {error.lineno}: SyntaxError: {error.msg}"
            case AttributeError(obj=Parameters() as given, name=str(name)):
                known = f"it has {', '.join(vars(given))}"
                return f"{line}there is no parameters.{name}: {self._advice.get(name, known)}"
            case KeyError(args=(None,)):
                return f"{line}KeyError: None; the end, where next_state is None, is worth 0"
        return f"{line}{type(error).__name__}: {error!s:.200}"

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
            pickle.dump((self._learned.tobytes(), problem), self._replies)
            self._replies.flush()
            self._learned = array("d")


def _numbers(values: dict[str, Any], states: list[str]) -> "array[float]":
    try:
        return array("d", map(values.__getitem__, states))
    except (KeyError, TypeError):
        state = next(s for s in states if not isinstance(values.get(s), Real))
        left = values.get(state)
        raise Mistake(f"learn left values[{state!r}] as {left!r:.60}, not a number") from None


def _length(returned: Any) -> int:
    try:
        return len(returned)
    except TypeError:
        return 0


def _exit() -> None:
    """With whatever threads and processes the student has started, even if tdsim is gone."""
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
