"""The study's column of cards."""

from dataclasses import replace

from PySide6.QtWidgets import QFrame, QWidget

from tdsim.model.documents.presets import all_presets, preset_of
from tdsim.model.documents.study_edits import with_another_method
from tdsim.model.limits import MAX_LEARNERS
from tdsim.ui.controls.mine_menu import MineMenu
from tdsim.ui.state.mine import STUDY
from tdsim.ui.study.method_card import MethodCard
from tdsim.ui.study.setup_card import SetupCard
from tdsim.ui.study.store import StudyStore
from tdsim.ui.theme import theme
from tdsim.ui.widgets.basics import Button, label
from tdsim.ui.widgets.layout import STRETCH, KeyedColumn, card, column
from tdsim.ui.widgets.side_column import SideColumn

_WIDTH = theme.SIDEBAR + 74  # the book's eight λ fit in their box
_PRESENTING_WIDTH = theme.SIDEBAR - 30
_CHANGED = "Your own experiment. Choose one of the book’s to start again."


class StudySidebar(SideColumn):
    def __init__(self, store: StudyStore) -> None:
        add = Button("+  Add method", lambda: store.change(with_another_method), name="Add method")
        super().__init__(_WIDTH, add)
        self._store, self._presenting = store, False
        self._books = all_presets()
        self._presets = MineMenu("Experiment", store.mine, lambda entry: entry.kind == STUDY)
        self._presets.setPlaceholderText("Changed")
        self._presets.picked.connect(self._choose)
        self._description = label(role="note", wrap=True)
        card(presets := QFrame(), label("Experiment", "title"), self._presets, self._description)
        self.setup = SetupCard(store)
        self._cards = KeyedColumn(self._make_card, theme.GAP)
        self._methods = QWidget()
        self._methods.setLayout(self._cards.layout)
        column(self.content, presets, self.setup, self._methods, STRETCH, gap=theme.GAP)
        self.follow_more(self.setup)
        add.clicked.connect(self._show_newest)
        store.changed.connect(self._show_study)
        self._show_study()

    def set_presenting(self, on: bool) -> None:
        self._presenting = on
        self._methods.setVisible(not on)
        self.setup.set_presenting(on)
        self.set_width(_PRESENTING_WIDTH if on else _WIDTH)
        self._show_add_button()

    def _show_add_button(self) -> None:
        self.show_footer(not self._presenting and len(self._store.study.series) < MAX_LEARNERS)

    def _make_card(self, place: int) -> MethodCard:
        self.follow_more(made := MethodCard(self._store, place))
        return made

    def _show_newest(self) -> None:
        self.bring_into_view(self._cards.widgets[len(self._store.study.series) - 1])

    def _choose(self, name: str) -> None:
        self._store.change(lambda study: replace(self._books[name].study, seed=study.seed))

    def _show_study(self) -> None:
        study = self._store.study
        name = preset_of(study)
        titles = {key: each.title for key, each in self._books.items()}
        self._presets.offer(titles, name, study.mine_key)
        self._description.setText(self._books[name].description if name else _CHANGED)
        self.setup.show_study(study)
        for method in self._cards.widgets_for(range(len(study.series))):
            method.show_study(study)
        self._show_add_button()
