"""Checks the states' names after reading, since a misreading nearly always leaves an odd one."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from tdsim.files.tables.names import is_sure_end
from tdsim.files.tables.numbers import quoted
from tdsim.files.tables.readings import Ambiguous, Choices, Reading, takes_names_as_written
from tdsim.model.processes.environment import Environment

_BRACKETED = re.compile(r"[(\[{⟨<].*[)\]}⟩>]")
_SEVERAL_ITEMS = re.compile(r"\w(?:;\s*\w|:\s|:$|\s[=|]\s)|[^\W\d]-\d+-[^\W\d]")
_PREFIXED = re.compile(r"(.*[\W\d].*)\s(\S+)")
_SUMMARY = re.compile(r"(?:total|sum|mean|average)(?: reward| return)?|return|score", re.I)
_SETTING = re.compile(r"gamma|γ|alpha|α|discount|homework|exercise|problem|question", re.I)


def check_state_names(environment: Environment, choices: Choices, typed: str = "") -> Environment:
    """Raises `Ambiguous` unless the names are plausible, or the user has confirmed them."""
    if not takes_names_as_written(choices) and choices.get("closing") != "states":
        for cause in suspicious_names(environment, typed):
            raise Ambiguous(cause, [Reading("it is a state, as written", {"names": "states"})])
    return environment


def suspicious_names(environment: Environment, typed: str = "") -> Iterator[str]:
    """A complaint about each. Names from a `typed` text get more checks, unless quoted."""
    names, tape, end = environment.states, environment.given, environment.end
    path = tape.state_of_row[tape.rows]
    onward = (path[1:] != end) & (path[1:] != path[:-1])
    onward[tape.bounds[1:-1] - 1] = False
    visits, begins, leads_on = (
        np.bincount(each, minlength=end)[:end]
        for each in (path, path[tape.bounds[:-1]], path[:-1][onward])
    )
    openers = {name for name, only in zip(names, visits == begins, strict=True) if only}
    for name, goes_on in zip(names, leads_on, strict=True):
        if _SUMMARY.fullmatch(name.rstrip(":")) and not goes_on:
            doubt = "a total, not a step; if so, delete it"
        elif _SETTING.fullmatch(name.rstrip(":")) and name in openers and not goes_on:
            doubt = "a title or a setting, not a step; if so, begin its line with #"
        elif is_sure_end(name) and (goes_on or name in openers):
            doubt = "an end, yet a step leaves it; if so, let it be its episode's last word"
        elif not typed or not (doubt := _badly_split(name, names, openers)) or f'"{name}"' in typed:
            continue
        yield f"the state {quoted(name)} looks like {doubt}"


def _badly_split(name: str, names: Sequence[str], openers: set[str]) -> str:
    """`openers` are the states that come nowhere but first in an episode."""
    if _BRACKETED.fullmatch(name):
        return ""
    if _SEVERAL_ITEMS.search(name):
        return "several items; if so, write an episode to a line, such as A,0,B,1"
    if name in openers and (cut := _PREFIXED.fullmatch(name)):
        alike = {other for other in names if other.endswith(f" {cut[2]}")}
        if cut[2] in names or (len(alike) > 1 and alike <= openers):
            return f"a label or a count before the state {quoted(cut[2])}; if so, delete that"
    if name[0] == name[-1] and name != (bare := name.strip("*`'$")) and bare in names:
        return f"{quoted(bare)} between marks; if so, delete them"
    return ""
