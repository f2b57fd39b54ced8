"""`tdsim-app`, for shortcuts and double clicks. With no console, a failure needs a dialog."""

import sys
import traceback
from contextlib import suppress

from tdsim import cli
from tdsim.model.errors import InputError


def main() -> int:
    words = sys.argv[1:]
    if words and words[0] in cli.COMMANDS:  # a script must not wait for a click
        return cli.main(words)
    try:
        return cli.main(words, complain=_complain)
    except Exception as error:
        _show(f"{type(error).__name__}: {error}", traceback.format_exc())
        raise


def _complain(problem: str) -> None:
    cli.print_problem(problem)
    _show(f"{problem}.")


def _show(message: str, details: str = "") -> None:
    from tdsim.ui.app.system import require_qt

    with suppress(InputError):  # the problem is then that Qt cannot start
        require_qt(display=True)
        from tdsim.ui.app.launch import application
        from tdsim.ui.widgets.dialogs import message_box

        application()
        message_box(None, "tdsim could not start", message, details).exec()


if __name__ == "__main__":
    sys.exit(main())
