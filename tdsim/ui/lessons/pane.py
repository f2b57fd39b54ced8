"""The text beside a lesson's scene. It shows what it is told, and reports what is pressed."""

from enum import Enum, auto
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QLineEdit, QScrollArea, QWidget

from tdsim.engine.lessons.pages import Prepared, Solution
from tdsim.ui.lessons.answer import Answer
from tdsim.ui.lessons.choice import ChoiceButton
from tdsim.ui.lessons.page_controls import PageControls
from tdsim.ui.lessons.prose import Prose
from tdsim.ui.state.store import Store
from tdsim.ui.theme import theme
from tdsim.ui.theme.style import follow_theme, with_role
from tdsim.ui.widgets.basics import Button, Caption, label
from tdsim.ui.widgets.keys import CONTINUE, GO_BACK, key_names
from tdsim.ui.widgets.layout import STRETCH, column, row

_WIDTH, _NARROW_WIDTH = 450, 392
_CHOICES = 6
_HEADING = theme.TITLE + 3
_ZOOMS = (1.45, 1.3, 1.15, 1.0)  # of the words, tried in turn


class Phase(Enum):
    PREDICT = auto()
    WATCH = auto()
    EXPLAIN = auto()  # also the only phase of a page without a question


class LessonPane(QFrame):
    chosen = Signal(int)
    advanced = Signal()
    went_back = Signal()
    renewed = Signal()
    explored = Signal()
    left = Signal()
    overview_asked = Signal()

    def __init__(self, store: Store) -> None:
        super().__init__()
        self._last = False  # of the lesson's pages
        self._place = Caption()
        self._title = label(role="heading", wrap=True)
        self.text, self.prompt = Prose("Text"), Prose("Question")
        self.feedback, self.why = Prose("Feedback"), Prose("Why")
        self._choices = [ChoiceButton(i + 1, partial(self.chosen.emit, i)) for i in range(_CHOICES)]
        self._texts: list[Prose | ChoiceButton] = [self.text, self.prompt, self.feedback, self.why]
        self._texts += self._choices
        self.answer = QLineEdit(placeholderText="Your answer")
        self.answer.setAccessibleName("Your answer")
        self.answer.returnPressed.connect(self.advanced)
        self._renew = Button("New numbers", self.renewed.emit, "link")
        self.controls = PageControls(store)
        self._back = Button(
            "Back", self.went_back.emit, name="Previous page", tip=key_names(GO_BACK)
        )
        self._next = Button(
            "Next", self.advanced.emit, "primary", name="Continue", tip=key_names(CONTINUE)
        )

        body = QWidget()
        choices = self._choice_column = column(None, *self._choices, gap=2)
        typed = row(None, (self.answer, 1), self._renew)
        words = (self._title, self.text, self.prompt, choices, typed, self.feedback, self.why)
        self._column = column(body, *words, self.controls, STRETCH, gap=9)
        self.scroller = QScrollArea(widgetResizable=True)
        self.scroller.setWidget(body)
        self.scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        lessons = Button("‹ Lessons", self.left.emit, "link", name="All lessons")
        pages = Button("Pages", self.overview_asked.emit, "link", tip="Jump to a page (G)")
        top = row(None, lessons, pages, self._place, gap=2)
        explore = Button("Open in Explore", self.explored.emit, "link")
        bottom = row(None, self._back, STRETCH, explore, STRETCH, self._next, gap=2)
        column(with_role(self, "card"), top, (self.scroller, 1), bottom, gap=6, margin=(15, 9))
        follow_theme(self, self.fit)

    def fit(self) -> None:
        roomy = self.window().width() > theme.px(1250)
        self.setFixedWidth(theme.px(_WIDTH if roomy else _NARROW_WIDTH))
        self._fit_text()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_text()

    def say(self, feedback: str, tone: str) -> None:
        self.feedback.set_text(feedback, tone)
        self._fit_text()

    def point_to_hint(self) -> None:
        self.answer.selectAll()
        # On a low window it lies below the fold, once it has been laid out.
        QTimer.singleShot(0, self, partial(self.scroller.ensureWidgetVisible, self.feedback))

    def _fit_text(self) -> None:
        """Set them as large as they fit without scrolling."""
        room = self.scroller.maximumViewportSize()
        for zoom in _ZOOMS:
            for part in self._texts:
                part.zoom = zoom
                part.updateGeometry()
                part.update()
            self._title.setStyleSheet(f"font-size: {theme.px(_HEADING * zoom)}px")
            self._choice_column.invalidate()
            if self._column.totalHeightForWidth(room.width()) <= room.height():
                break

    def find_pictures_in(self, folder: Path | None) -> None:
        for part in self._texts:
            part.folder = folder

    def show_heading(self, lesson: str, title: str, page: int, pages: int) -> None:
        self._place.set_text(f"{lesson} · {page + 1} of {pages}", f"{page + 1} of {pages}")
        self._title.setText(title)
        self._last = page + 1 == pages
        self.scroller.verticalScrollBar().setValue(0)

    def offer_to_go_on(self) -> None:
        self._next.setText("Go on")

    def show_problem(self, message: str) -> None:
        """In place of the page. With no message, the pane is blank while the page is prepared."""
        for part in (self.text, self.prompt, self.why):
            part.set_text("")
        for widget in (*self._choices, self.answer, self._renew):
            widget.hide()
        self.say(message, "warning")
        self._next.setText("Next")

    def show_page(
        self, prepared: Prepared, phase: Phase, answer: Answer, solution: Solution | None
    ) -> None:
        """Once a prediction is settled, the reason takes the place of the introduction."""
        explained = solution if phase is Phase.EXPLAIN else None
        question, choice = prepared.page.question, answer.choice
        calculation = bool(question and question.answer)
        self.text.set_text("" if explained and not calculation else prepared.text)
        self.prompt.set_text(prepared.prompt, "muted" if explained else "accent")
        self.why.set_text(explained.why if explained else "")
        for i, button in enumerate(self._choices):
            right = i == explained.right_choice if explained else None
            button.setVisible(i < len(prepared.choices) and (right is not False or i == choice))
            button.setEnabled(phase is Phase.PREDICT)
            if i < len(prepared.choices):
                if not explained and i == answer.ruled_out:
                    button.show_choice(prepared.choices[i], chosen=True, right=False)
                else:
                    button.show_choice(prepared.choices[i], chosen=i == choice, right=right)
        self.answer.setVisible(calculation)
        self.answer.setEnabled(phase is Phase.PREDICT)
        self._renew.setVisible(calculation)
        onwards = "Finish" if self._last else "Next"
        words = {Phase.PREDICT: "Check" if calculation else "Run it", Phase.WATCH: "Why?"}
        self._next.setText(words.get(phase, onwards))
        if explained:
            is_right, said = answer.verdict(explained)
            self.say(said, "success" if is_right else "warning")
        else:
            self.say(answer.hint if phase is Phase.PREDICT else "", "warning")
