"""A student's answer to a page's question, and what is said about it."""

from dataclasses import dataclass

from tdsim.engine.lessons.expressions import show
from tdsim.engine.lessons.pages import Solution
from tdsim.model.parameters import Number

_NUMBER = Number("your answer", "", "", 0, -1e9, 1e9, ())


@dataclass
class Answer:
    """A choice for a prediction, or a typed number for a calculation. There are two tries."""

    choice: int | None = None
    typed: float | None = None
    hint: str = ""  # after a wrong first try
    ruled_out: int | None = None  # the choice made in that try

    @property
    def is_given(self) -> bool:
        return self.choice is not None or self.typed is not None

    def enter(self, text: str) -> None:
        """Raises InputError unless the text is a number, or blank."""
        self.typed = float(_NUMBER.check(text.replace(",", "."))) if text.strip() else None

    def judge_first_try(self, solution: Solution) -> bool:
        """Whether it is right. If not, there is now a hint."""
        if hint := solution.hint_for(self.choice, self.typed):
            self.hint, self.ruled_out = f"**Try once more.** {hint}", self.choice
        return not hint

    def verdict(self, solution: Solution) -> tuple[bool, str]:
        """Whether it is right, and what to say now that the solution is out."""
        if self.typed is not None:
            return solution.judge(self.typed)
        if self.choice is not None:
            return self.choice == solution.right_choice, solution.feedback[self.choice]
        return True, "" if solution.answer is None else f"It is {show(solution.answer, '3')}."
