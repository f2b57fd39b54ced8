"""What the columns of a table are for, going by their names."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from tdsim.model.errors import InputError

Placement = Mapping[str, int]  # a column's number, by its role

# Without case, spaces or punctuation, and the surest first.
_USUAL_NAMES = {
    "episode": "episode episodeid idepisode episodes episodeindex episodeidx episodenumber "
    "episodenum episodeno ep epid epsid trajectory trajectoryid traj trajid rollout trial",
    "step": "step timestep stepindex stepid",
    "state": "state idstatefrom statefrom fromstate currentstate states stateid idstate s st "
    "observation observations obs from",
    "action": "action idaction actions actionid a act",
    "reward": "reward rewards r rt rt1 rew",
    "next_state": "nextstate idstateto stateto tostate nextstates statenext newstate stateprime "
    "state' sp s' sprime snext nexts ns s2 st1 nextobservation nextobservations nextobs "
    "obsnext newobs to next",
    "probability": "probability probabilities transitionprobability prob probs p pr chance",
    "terminated": "terminated terminations termination terminal terminals isterminal "
    "isterminated terminateds",
    "done": "done dones isdone d",
    "truncated": "truncated truncations truncation istruncated truncateds trunc timeout timeouts "
    "timelimittruncated",
    "label": "label",
}
_MEANINGS = {
    name: (role, rank)
    for role, names in _USUAL_NAMES.items()
    for rank, name in enumerate(names.split())
}
_UNIT = re.compile(r"(?<=\w)\s+[(\[].*[)\]]\s*$")


@dataclass(frozen=True)
class Kind:
    """A kind of table."""

    name: str
    required: tuple[str, ...]
    optional: tuple[str, ...]

    @property
    def roles(self) -> tuple[str, ...]:
        return self.required + self.optional


EPISODES = Kind(
    "episodes",
    ("state", "reward"),
    ("episode", "next_state", "terminated", "done", "truncated", "step"),
)
PROCESS = Kind("a process", ("state", "next_state", "probability", "reward"), ("action", "label"))
POLICY = Kind("a policy", ("state", "action"), ("probability",))


class UnplacedColumns(InputError):
    """The names do not say which column is which, but the user could."""

    def __init__(self, cause: str, kind: Kind, names: Sequence[str], placed: Placement) -> None:
        super().__init__(cause)
        self.kind, self.names, self.placed = kind, names, placed

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (str(self), self.kind, self.names, self.placed)


def role_of(name: str) -> str | None:
    return _meaning(name)[0]


def candidates(names: Sequence[str]) -> dict[str, list[int]]:
    """For each role, the columns with the surest name for it: more than one is a doubt."""
    meanings = [_meaning(name) for name in names]
    best: dict[str, list[int]] = {}
    for role, rank in sorted({(role, rank) for role, rank in meanings if role}):
        best.setdefault(role, [i for i, each in enumerate(meanings) if each == (role, rank)])
    return best


def _meaning(name: str) -> tuple[str | None, int]:
    plain = re.sub("[′’]", "'", _UNIT.sub("", name).casefold())
    return _MEANINGS.get(re.sub(r"[^\w']|_", "", plain), (None, 0))
