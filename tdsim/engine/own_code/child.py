"""The child process that runs a student's `learn`. Standard library only, for a quick start.

It reads one pickled request, and writes a pickle for each job: the values after each episode, as
bytes, and what went wrong, if anything did.
"""

import os
import pickle
import sys
import threading
import time
import traceback
from array import array
from collections.abc import Callable, Iterable
from numbers import Real
from types import FrameType, ModuleType, SimpleNamespace
from typing import Any


class Mistake(Exception):
    """Something about the student's file that needs no traceback."""


class Runner:
    def __init__(self, path: str, source: str, patience: float) -> None:
        self._path, self._source, self._patience = path, source, patience
        self._replies = os.fdopen(os.dup(1), "wb")
        os.dup2(2, 1)  # whatever the student prints must not mix with the replies
        self._learned = array("d")
        self._since = time.monotonic() + 3 * patience  # importing a library may take a while
        self._replying = threading.Lock()

    def run(self, jobs: list[dict[str, Any]]) -> None:
        threading.Thread(target=self._watch, daemon=True).start()
        try:
            learn = self._load()
            for job in jobs:
                self._do(learn, **job)
                self._reply("")
        except Mistake as mistake:
            self._reply(str(mistake))
        except SyntaxError as error:
            self._reply(f"line {error.lineno}: SyntaxError: {error.msg}")
        except BaseException as error:
            line = self._line(traceback.walk_tb(error.__traceback__))
            self._reply(f"{line}{type(error).__name__}: {error!s:.200}")
        sys.stdout.flush()
        os._exit(0)  # whatever threads the student has started

    def _load(self) -> Callable[..., Any]:
        module = sys.modules["my_algorithm"] = ModuleType("my_algorithm")
        module.__file__ = self._path
        sys.path.insert(0, os.path.dirname(self._path))  # noqa: PTH120
        exec(compile(self._source, self._path, "exec"), vars(module))
        learn: Callable[..., Any] | None = getattr(module, "learn", None)
        if not callable(learn):
            raise Mistake("there is no function learn(values, episode, parameters)")
        return learn

    def _do(
        self,
        learn: Callable[..., Any],
        values: dict[str, float],
        episodes: list[list[Any]],
        parameters: dict[str, Any],
    ) -> None:
        states, given = list(values), SimpleNamespace(**parameters, memory={})
        for episode in episodes:
            self._since = time.monotonic() + len(episode) * len(states) / 1e6
            returned = learn(values, list(episode), given)
            values = returned if isinstance(returned, dict) else values
            try:
                self._learned.extend(array("d", map(values.__getitem__, states)))
            except (KeyError, TypeError):
                state = next(s for s in states if not isinstance(values.get(s), Real))
                left = values.get(state)
                raise Mistake(
                    f"learn left values[{state!r}] as {left!r:.60}, not a number"
                ) from None

    def _watch(self) -> None:
        while time.monotonic() < self._since + self._patience:
            time.sleep(0.05)
        frame = sys._current_frames()[threading.main_thread().ident or 0]
        line = self._line(reversed(list(traceback.walk_stack(frame))))
        self._reply(f"{line}still running after {self._patience:g} s; is there an endless loop?")
        os._exit(0)

    def _line(self, frames: Iterable[tuple[FrameType, int]]) -> str:
        """The innermost line that is in the student's own file."""
        lines = [line for frame, line in frames if frame.f_code.co_filename == self._path]
        return f"line {lines[-1]}: " if lines else ""

    def _reply(self, problem: str) -> None:
        with self._replying:
            pickle.dump((self._learned.tobytes(), problem), self._replies)
            self._replies.flush()
            self._learned = array("d")


if __name__ == "__main__":
    *about_the_file, jobs_to_do = pickle.load(sys.stdin.buffer)
    Runner(*about_the_file).run(jobs_to_do)
