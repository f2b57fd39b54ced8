"""Gets the text out of a file that a user names."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tdsim.model.errors import InputError, LimitError
from tdsim.model.limits import MAX_FILE_BYTES


def read_text(path: Path) -> str:
    from charset_normalizer import from_bytes  # slow to import, and most commands read no file

    try:
        if (size := path.stat().st_size) > MAX_FILE_BYTES:
            raise LimitError(f"it is {size / 1e6:,.0f} MB; the limit is {MAX_FILE_BYTES // 10**6}")
        content = path.read_bytes()
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}") from error
    text = from_bytes(content, cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
    if text is None or "\0" in str(text):
        raise InputError("this is not a text file")
    return str(text)


@contextmanager
def about(place: object) -> Iterator[None]:
    """Name `place`, such as a file or a line, in any complaint raised inside."""
    try:
        yield
    except InputError as error:
        error.args = (f"{place}: {error}",)
        raise
