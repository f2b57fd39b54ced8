"""Gets the text out of a file that a user names."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from io import StringIO
from itertools import chain
from pathlib import Path

from tdsim.model.errors import InputError, LimitError
from tdsim.model.limits import MAX_FILE_BYTES

# Told the share of a file that has been read. It may raise an exception, to give up.
Progress = Callable[[float], None]

_CONTROL = re.compile(r"[\x01-\x08\x0e-\x19]")
_LINE_END = re.compile(r"\r\n?|\n")
_BLOCK = 1 << 16


def ignore_progress(share: float) -> None:
    """The default, for a caller that shows no progress."""


def read_bytes(path: Path) -> bytes:
    try:
        if (size := path.stat().st_size) > MAX_FILE_BYTES:
            limit = MAX_FILE_BYTES // 10**6
            raise LimitError(f"it is {size / 1e6:,.1f} MB, and the limit is {limit} MB")
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}") from error


def read_text(path: Path) -> str:
    from bs4.dammit import UnicodeDammit  # slow to import, and most commands read no file

    if not (content := read_bytes(path)):  # the decoder would log a complaint of its own
        return ""
    # A byte-order mark decides, then this order: guessing by looks garbles tables of numbers.
    text = UnicodeDammit(content, user_encodings=["utf-8", "cp1252"]).unicode_markup or ""
    if "\0" in text or _CONTROL.search(text, 0, _BLOCK):
        raise InputError("this is not a text file; from a spreadsheet, save it as CSV")
    return text


def lines_of(text: str, progress: Progress = ignore_progress) -> Iterator[str]:
    """Each line with a plain line end. A block at a time: other threads run, and memory is low."""

    def blocks() -> Iterator[StringIO]:
        start = 0
        while start < len(text):
            progress(start / len(text))
            line_end = _LINE_END.search(text, start + _BLOCK)
            stop = line_end.end() if line_end else len(text)
            yield StringIO(text[start:stop], newline=None)
            start = stop

    return chain.from_iterable(blocks())


@contextmanager
def about(place: object) -> Iterator[None]:
    """Name `place`, such as a file or a field, in any complaint raised inside."""
    try:
        yield
    except InputError as error:
        error.source = f"{place}: {error.source}"
        raise


@contextmanager
def on_line(line: int) -> Iterator[None]:
    """Any complaint raised inside is about this line."""
    try:
        yield
    except InputError as error:
        error.line = line
        raise
