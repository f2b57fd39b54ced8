"""A student's Python file."""

import tokenize
from pathlib import Path

from tdsim.files.places import resource
from tdsim.files.writing import write_atomically
from tdsim.model.errors import InputError, LimitError
from tdsim.model.learning.algorithm import CONTROL, PREDICTION
from tdsim.model.learning.learner import Learner, OwnCode

SHAPES = ("learn", "update", "train")  # the functions that a file may have
TEMPLATE_LEARNERS = {PREDICTION: Learner("td0"), CONTROL: Learner("q-learning")}
_MOST_BYTES = 1_000_000


def read_code(path: Path) -> OwnCode:
    """Reads it as Python would. Nothing is run."""
    try:
        if path.stat().st_size > _MOST_BYTES:
            raise LimitError(f"{path}: a file of code may have at most {_MOST_BYTES:,} bytes")
        with tokenize.open(path) as file:
            return OwnCode(path.absolute(), file.read())
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}") from error
    except (SyntaxError, UnicodeError) as error:
        raise InputError(f"{path}: this is not Python source; save it as UTF-8") from error


def write_template(path: Path, shape: str = SHAPES[0], task: str = PREDICTION) -> None:
    write_atomically(path, (resource("templates") / f"{task}_{shape}.py").read_bytes())
