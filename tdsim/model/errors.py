"""Errors whose message is written for the user, and is shown without a traceback."""


class InputError(ValueError):
    """Something that the user gave cannot be used."""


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
