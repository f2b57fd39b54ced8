"""Writes episodes in the book's notation, so that they read back the same."""

import re

import numpy as np

from tdsim.files.tables.doubts import suspicious_names
from tdsim.files.tables.lines import LABEL, lines_in
from tdsim.files.tables.names import lookalikes_among
from tdsim.files.tables.notation import shaped
from tdsim.files.tables.numbers import write_number
from tdsim.files.tables.orders import PLAIN, WITH_ACTIONS, Shape, is_cut_off_mark
from tdsim.files.tables.readings import Ambiguous, with_choices
from tdsim.model.processes.environment import Environment

_NEEDS_QUOTES = re.compile(r'[,;"#:()\[\]{}<>⟨⟩→⟶⇒⟹➔➜↦|\\=]|^$')


def notation_of(environment: Environment) -> str:
    """The episodes as they were typed, or else written out."""
    if environment.typed:
        return environment.typed.decode()
    tape, end = environment.given, environment.end
    names = np.array([*map(_write_name, environment.states), ""], object)
    distinct, which = np.unique(tape.reward_of_row[tape.rows], return_inverse=True)
    states = tape.state_of_row[tape.rows]
    pieces = np.full((len(states), 5), "", object)  # action, reward, comma, state, comma or end
    if environment.action_of_row is not None:
        actions = np.array(
            [f"{_write_name(name)}," for name in (*environment.action_names, "")], object
        )
        pieces[:, 0] = actions[environment.action_of_row[tape.rows]]
    pieces[:, 1] = np.array([*map(write_number, distinct.tolist())], object)[which]
    pieces[:, 2] = pieces[:, 4] = ","
    pieces[:, 3] = names[states]
    pieces[tape.bounds[:-1], :3] = pieces[states == end, 2] = ""
    pieces[tape.bounds[1:] - 1, 4] = "\n"
    text = "".join(pieces.ravel().tolist())
    choices = {}
    if environment.action_names or not _reads_plainly(text):
        choices["order"] = ",".join(WITH_ACTIONS if environment.action_names else PLAIN)
    if len(np.unique(np.delete(states, tape.bounds[1:] - 1))) < end:  # some state is never left
        choices["last"] = "cut-off"
    if any(lookalikes_among(environment.states)):
        choices["lookalikes"] = "different"
    if any(suspicious_names(environment, text)) or any(map(is_cut_off_mark, environment.states)):
        choices["names"] = "states"
    if choices and text[0].isdigit():
        choices["numbered"] = "no"
    return with_choices(text, choices)


def _write_name(name: str) -> str:
    unsafe = _NEEDS_QUOTES.search(name) or LABEL.match(name) or re.match(r"\d+ ", name)
    return '"' + name.replace('"', '""') + '"' if unsafe else name


def _reads_plainly(text: str) -> bool:
    try:
        return shaped(lines_in(text, {}), {})[0] == Shape(PLAIN)
    except Ambiguous:
        return False
