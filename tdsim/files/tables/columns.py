"""What the columns of a table are for, going by their names."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from tdsim.model.errors import InputError

# A column's number, by its role. A state may be spread over several.
Placement = Mapping[str, int | tuple[int, ...]]

# Without case, spaces or punctuation, and the surest first.
_USUAL_NAMES = {
    "episode": "episode episodeid idepisode episodes episodeindex episodeidx episodenumber "
    "episodenum episodeno ep epid epsid trajectory trajectoryid traj trajid rollout trial",
    "step": "step timestep stepindex stepid",
    "state": "state idstatefrom statefrom fromstate currentstate states stateid idstate s st "
    "observation observations obs from statet currstate curstate s0",
    "action": "action idaction actions actionid a act at",
    "reward": "reward rewards r rt rt1 rew rewardt rewardt1",
    "next_state": "nextstate idstateto stateto tostate nextstates statenext newstate stateprime "
    "state' sp s' sprime snext nexts ns s2 st1 nextobservation nextobservations nextobs "
    "obsnext newobs to next statet1 statep obs' obs2 successor s1",
    "previous_state": "prevstate previousstate oldstate laststate prevobs oldobs lastobs",
    "probability": "probability probabilities transitionprobability prob probs p pr chance",
    "behaviour": " ".join(
        f"{whose}{chance}"
        for whose in ("behaviour", "behavior", "behaviourpolicy", "behaviorpolicy", "logging")
        for chance in ("probability", "prob", "")
    )
    + " actionprobability actionprob bprob propensity propensityscore pscore",
    "terminated": "terminated terminations termination terminal terminals isterminal "
    "isterminated terminateds isfinal",
    "done": "done dones isdone d finished ended isend episodeend gameover",
    "truncated": "truncated truncations truncation istruncated truncateds trunc timeout timeouts "
    "timelimittruncated",
    "is_first": "isfirst",
    "is_last": "islast",
    "run": "seed run runid worker workerid env envid envindex session agent agentid",
    "label": "label",
}
_MEANINGS = {
    name: (role, rank)
    for role, names in _USUAL_NAMES.items()
    for rank, name in enumerate(names.split())
}
_COORDINATE = "(?:row|col|column|x|y|z)"
_UNIT = re.compile(r"(?<=\w)\s+[(\[].*[)\]]\s*$")


@dataclass(frozen=True)
class Kind:
    """A kind of table."""

    name: str
    required: tuple[str, ...]
    optional: tuple[str, ...]
    rare: tuple[str, ...] = ()  # read where their names are found, and never asked about

    @property
    def roles(self) -> tuple[str, ...]:
        return self.required + self.optional


EPISODES = Kind(
    "episodes",
    ("state", "reward"),
    ("episode", "next_state", "terminated", "done", "truncated", "step", "action"),
    ("run", "is_first", "is_last", "behaviour"),
)
PROCESS = Kind(
    "a process",
    ("state", "next_state", "probability", "reward"),
    ("action", "label", "done"),
    ("terminated",),
)
POLICY = Kind("a policy", ("state", "action"), ("probability",))


class UnplacedColumns(InputError):
    """The names do not say which column is which, but the user could."""

    def __init__(self, cause: str, line: int, kind: Kind, names: Sequence[str], role: str) -> None:
        super().__init__(cause, line)
        self.kind, self.names, self.role = kind, names, role

    def __str__(self) -> str:
        if self.kind == POLICY:
            return self.problem
        several = ", or several with commas between" if self.role == "state" else ""
        return f"{self.problem}; rename one, or give it with --set {self.role}=COLUMN{several}"


def role_of(name: str) -> str | None:
    return _meaning(name)[0]


def candidates(names: Sequence[str]) -> dict[str, list[int]]:
    """For each role, the columns with the surest name for it. Several are ambiguous."""
    meanings = [_meaning(name) for name in names]
    best: dict[str, list[int]] = {}
    for role, rank in sorted({(role, rank) for role, rank in meanings if role}):
        best.setdefault(role, [i for i, each in enumerate(meanings) if each == (role, rank)])
    if "previous_state" in best and "state" in best and "next_state" not in best:
        best["state"], best["next_state"] = best.pop("previous_state"), best["state"]
    return best


def state_parts(names: Sequence[str], following: bool = False) -> tuple[int, ...]:
    """The columns that together name a state, such as `row` and `col`; or else the next state."""
    plain = [re.sub(r"[\W_]", "", name.casefold()) for name in names]
    prefix = "(?:next|new)" if following else ""
    for part in (rf"(?:state|obs|observation)(?:\d+|{_COORDINATE})", _COORDINATE):
        found = tuple(i for i, name in enumerate(plain) if re.fullmatch(prefix + part, name))
        if len(found) > 1:
            return found
    return ()


def _meaning(name: str) -> tuple[str | None, int]:
    plain = re.sub("[′’]", "'", _UNIT.sub("", name).casefold())
    role, rank = _MEANINGS.get(re.sub(r"[^\w']|_", "", plain), (None, 0))
    primed = role == "state" and plain.rstrip().endswith("_") and not plain.startswith("_")
    return ("next_state" if primed else role), rank
