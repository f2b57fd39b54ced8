"""Errors whose message is written for the user, and is shown without a traceback."""


class InputError(ValueError):
    """Something that the user gave cannot be used."""

    source = ""  # where it was found, such as "log.csv: "
    unit = "line"  # what `line` counts

    def __init__(self, cause: str, line: int | None = None) -> None:
        # `args` is left as it was given, so that a subclass too can be sent between processes.
        self.cause, self.line = cause, None if line is None else int(line)

    def __str__(self) -> str:
        return self.problem

    @property
    def problem(self) -> str:
        """The message, without any advice for the command line that a subclass adds."""
        line = "" if self.line is None else f"{self.unit} {self.line}: "
        return f"{self.source}{line}{self.cause}"


class LimitError(InputError):
    """A request goes past one of the stated limits."""


class NoAnswerError(InputError):
    """The question is well put, but mathematics has no answer to it."""


class LeftOutWarning(UserWarning):
    """Monte-Carlo could not use some episodes, or could not estimate some states."""


def sentence(message: object) -> str:
    """An error's message as a sentence, with a capital and a full stop."""
    text = str(message)
    return f"{text[:1].upper()}{text[1:]}."
