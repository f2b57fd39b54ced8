"""What a check of a student's function found, and how to say it."""

from dataclasses import dataclass

from tdsim.model.notation.formula import brief
from tdsim.model.processes.environment import counted


@dataclass(frozen=True)
class Difference:
    episode: int  # from 1
    state: str  # in control, a state and an action
    yours: float
    expected: float
    episodes: tuple[str, ...]  # for a short example: its episodes, in the book's notation
    initial: dict[str, float]
    gamma: float
    alpha: float | None = None  # if the example has its own
    table: str = "V"
    epsilon: float | None = None  # if the targets depend on it


@dataclass(frozen=True)
class Verdict:
    method: str
    episodes: int  # how many of the run's were compared
    in_run: Difference | None
    example: Difference | None  # the shortest made-up case on which they part
    problem: str
    backwards: bool  # it was compared with the method's updates in the opposite order
    other_setting: str  # one under which it would agree
    left_out: int = 0  # states that the method does not estimate, and so were not compared
    mistake: str = ""  # a known one that gives the very same numbers
    remarks: tuple[str, ...] = ()

    @property
    def agrees(self) -> bool:
        return not (self.in_run or self.example or self.problem)

    def sentences(self) -> list[str]:
        skipped = (
            f"Not compared: {counted(self.left_out, 'state')} from which an episode may never end. "
            f"tdsim's {self.method} makes no estimate there, as those that end are a biased sample."
        )
        return self._findings() + [skipped] * bool(self.left_out) + [*self.remarks]

    def _findings(self) -> list[str]:
        if self.agrees:
            agrees = (
                f"It agrees with {self.method} after each of {self.episodes:,} episodes, and on "
                "short ones with revisits, discounting and cut-offs."
            )
            order = (
                "Only the order differs: yours goes backwards through an episode, and tdsim "
                "forwards. Both are right, and their values differ a little after a revisit."
            )
            return [agrees, order] if self.backwards else [agrees]
        said = [self.problem] if self.problem else []
        if self.mistake:
            said.append(f"Your numbers are those of a known mistake. {self.mistake}")
        if run := self.in_run:
            said.append(
                f"It parts from {self.method} in episode {run.episode:,}: {_both_numbers(run)}."
            )
        elif not self.problem:
            said.append(f"It agrees with {self.method} on this run, but not on every episode.")
        if case := self.example:
            start = ", ".join(
                f"{place if case.table == 'V' else f'({place})'} {brief(value)}"
                for place, value in case.initial.items()
            )
            shown = " then ".join(case.episodes)
            alpha = f", α {brief(case.alpha)}" if case.alpha else ""
            epsilon = f", ε {brief(case.epsilon)}" if case.epsilon else ""
            settings = f"{case.table}: {start}, γ {brief(case.gamma)}{alpha}{epsilon}"
            said.append(f"Try {shown} from {settings}: {_both_numbers(case)}.")
        if self.other_setting:
            said.append(f"It does agree under “{self.other_setting}”: choose that if you meant it.")
        return said


def _both_numbers(difference: Difference) -> str:
    """With as many digits as it takes to see the difference."""
    digits = next(
        (d for d in range(4, 17) if f"{difference.yours:.{d}g}" != f"{difference.expected:.{d}g}"),
        17,
    )
    yours, expected = (f"{each:.{digits}g}" for each in (difference.yours, difference.expected))
    return f"your {difference.table}({difference.state}) is {yours}, and should be {expected}"
