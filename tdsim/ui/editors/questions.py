"""What the user is asked before something can be opened."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLayout, QLineEdit, QWidget

from tdsim.files.environments import GYM
from tdsim.files.gym import ABSENT, TABULAR, gym_installed
from tdsim.files.tables.columns import EPISODES, PROCESS, Kind, UnplacedColumns, candidates
from tdsim.files.tables.readings import Reading
from tdsim.ui.controls.editor_kinds import TABLES
from tdsim.ui.theme import theme
from tdsim.ui.theme.style import follow_theme
from tdsim.ui.widgets.basics import Button, Menu, label, show_text
from tdsim.ui.widgets.dialogs import ask_file
from tdsim.ui.widgets.layout import column, row

_KINDS = (EPISODES, PROCESS)


def _question(text: str, control: QWidget, owner: QWidget | None = None) -> QLayout:
    name = label(text, "note")
    follow_theme(name, lambda: name.setFixedWidth(theme.px(84)))
    return row(owner, name, (control, 1))


class ColumnQuestions(QWidget):
    """Which column is which?"""

    answered = Signal(object, object)  # the kind of table, and its placement

    def __init__(self, doubt: UnplacedColumns) -> None:
        super().__init__()
        self._kind = doubt.kind
        kinds = Menu("What the table holds", {kind: kind.name for kind in _KINDS})
        kinds.show_choice(doubt.kind)
        kinds.chosen.connect(self._show_kind)
        names = {number: name or f"column {number + 1}" for number, name in enumerate(doubt.names)}
        guesses = candidates(doubt.names)
        self._menus: dict[str, Menu] = {}
        self._rows: dict[str, QWidget] = {}
        for role in dict.fromkeys(EPISODES.roles + PROCESS.roles):
            text = role.replace("_", " ").capitalize()
            menu = self._menus[role] = Menu(f"{text} column", {None: "–", **names})
            menu.show_choice(guesses.get(role, [None])[0])
            menu.chosen.connect(self._check)
            _question(text, menu, self._rows.setdefault(role, QWidget(self)))
        self._lacking = label(role="note", wrap=True)
        self._open = Button("Open", lambda: self.answered.emit(self._kind, self._placed), "primary")
        first = _question("It holds", kinds)
        column(self, first, *self._rows.values(), self._lacking, self._open, gap=5)
        self._show_kind(doubt.kind)

    @property
    def _placed(self) -> dict[str, int]:
        chosen = {role: self._menus[role].choice for role in self._kind.roles}
        return {role: number for role, number in chosen.items() if number is not None}

    def _show_kind(self, kind: Kind) -> None:
        self._kind = kind
        for role, each in self._rows.items():
            each.setVisible(role in kind.roles)
        self._check()

    def _check(self) -> None:
        placed, lacking = self._placed, ""
        if missing := [role for role in self._kind.required if role not in placed]:
            lacking = f"Choose the column for the {missing[0].replace('_', ' ')}."
        elif max(Counter(placed.values()).values()) > 1:
            lacking = "A column can serve only once."
        show_text(self._lacking, lacking)
        self._open.setEnabled(not lacking)


class ReadingQuestions(QWidget):
    """Which of these does the text mean?"""

    answered = Signal(object)  # the choices

    def __init__(self, readings: Sequence[Reading]) -> None:
        super().__init__()
        rows = []
        for meaning, choices in readings:
            text = meaning[:1].upper() + meaning[1:]
            button = Button("Choose", partial(self.answered.emit, choices), name=text)
            rows.append(row(None, (label(text, wrap=True), 1), button))
        column(self, *rows, gap=5)


class PolicyQuestions(QWidget):
    """How are actions chosen, and where do episodes start?"""

    answered = Signal(object)  # the settings

    def __init__(self, usual_start: str, confirm: str) -> None:
        super().__init__()
        self._policy: Path | None = None
        self._start = QLineEdit(placeholderText=usual_start)
        self._start.setAccessibleName("Start state")
        self._policies = Menu("Policy")
        self._policies.chosen.connect(self._choose_policy)
        self._use_policy(None)
        questions = _question("Policy", self._policies), _question("Start state", self._start)
        column(self, *questions, Button(confirm, self._answer, "primary"), gap=5)

    def _choose_policy(self, choice: Path | str | None) -> None:
        if isinstance(choice, str):
            self._use_policy(self._policy)
            ask_file(
                self, "A policy: state, action and perhaps probability", TABLES, self._use_policy
            )
        else:
            self._use_policy(choice)

    def _use_policy(self, path: Path | None) -> None:
        self._policy = path
        chosen = {path: path.name} if path else {}
        self._policies.show_options({None: "uniform", **chosen, "ask": "from a file…"}, path)

    def _answer(self) -> None:
        settings = {"start": self._start.text().strip(), "policy": self._policy}
        self.answered.emit({name: value for name, value in settings.items() if value})


class GymQuestions(QWidget):
    answered = Signal(str, object)  # what `load_environment` takes

    def __init__(self, seed: int) -> None:
        super().__init__()
        self._seed = seed
        if not gym_installed():
            column(self, label(f"{ABSENT}.", "warning", wrap=True))
            return
        names: dict[str | None, str] = {name: name for name in TABULAR}
        names[None] = "FrozenLake, random map"
        self._name = Menu("Gymnasium environment", names)
        rest = PolicyQuestions("as in Gymnasium", "Open")
        rest.answered.connect(self._answer)
        column(self, self._name, rest, gap=5)

    def _answer(self, settings: dict[str, object]) -> None:
        if (name := self._name.choice) is None:
            name, settings = "FrozenLake", {**settings, "map_name": None, "seed": self._seed}
        self.answered.emit(GYM + name, settings)
