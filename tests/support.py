"""Shorthand that many tests share."""

import json
from pathlib import Path

from tdsim import api
from tdsim.files.tables.notation import parse_notation
from tdsim.model.learning.learner import Learner
from tdsim.model.processes.listed import of_moves
from tdsim.model.processes.moves import Move
from tdsim.model.processes.process import Outcome

ROOT = Path(__file__).parent.parent


def reference(name):
    return json.loads((ROOT / "tests" / "reference" / name).read_text(encoding="utf-8"))


def data(*lines):
    return parse_notation("\n".join(lines), "test")


def learned(environment, gamma=1.0, **options):
    """Final values by state. `lam` stands for the option `lambda`."""
    if "lam" in options:
        options["lambda"] = options.pop("lam")
    result = api.run(environment, Learner.from_options(options), gamma=gamma)
    return dict(zip(result.states, result.values.tolist(), strict=True))


def decisions(*rows):
    """From rows of state, action, probability, reward and next state."""
    return of_moves("test", [Move(str(a), Outcome(s, p, r, to)) for s, a, p, r, to in rows])
