"""What stands above and below a slide's picture."""

from collections.abc import Callable

from PySide6.QtWidgets import QBoxLayout, QWidget

from tdsim.model.documents.lecture import Words
from tdsim.ui.lessons.page_controls import PageControls
from tdsim.ui.lessons.prose import Prose
from tdsim.ui.state.store import Store
from tdsim.ui.theme import theme
from tdsim.ui.theme.style import follow_theme
from tdsim.ui.widgets.basics import Button, label
from tdsim.ui.widgets.layout import STRETCH, column, row

_TWO_LINES = 2.8 * theme.SLIDE_TEXT
_FOOTER, _CONTROL = 28, 300


class SlideFrame:
    def __init__(self, store: Store, show_overview: Callable[[], object]) -> None:
        self.title = label(role="slide-title", wrap=True)
        self.text = Prose("Text", theme.SLIDE_TEXT)
        self.formula = Prose("Formula", theme.SLIDE_FORMULA)
        self.controls = PageControls(store, QBoxLayout.Direction.LeftToRight)
        self.number = Button("", show_overview, "quiet", name="Overview", tip="All slides (G)")
        self.above, self.below = QWidget(), QWidget()
        column(self.above, self.title, self.text, gap=3)
        footer = QWidget()
        row(footer, self.controls, STRETCH, self.number)
        column(self.below, self.formula, footer, gap=5)
        follow_theme(footer, lambda: footer.setFixedHeight(theme.px(_FOOTER)))
        follow_theme(self.text, self._fit)

    def show_words(self, words: Words) -> None:
        self.title.setText(words.title)
        self.text.set_text(words.text, "muted")
        self.formula.set_text(words.displayed_formula)
        self._fit()

    def show_problem(self, title: str, message: str) -> None:
        self.show_words(Words(title))
        self.text.set_text(message, "warning")

    def _fit(self) -> None:
        """The text keeps room for two lines, so that a reveal does not move the picture."""
        self.text.setMinimumHeight(theme.px(_TWO_LINES))
        self.controls.setFixedWidth(theme.px(_CONTROL) * self.controls.count)
