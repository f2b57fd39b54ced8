"""A slide's picture: panels or a study's figure, without their frames, headings and buttons."""

from PySide6.QtWidgets import QLabel, QWidget

from tdsim.engine.study.figures import figure_of
from tdsim.model.documents.study import Study
from tdsim.model.errors import sentence
from tdsim.ui.panels.common.view import View
from tdsim.ui.study.figure import FigureCard
from tdsim.ui.study.runner import Runner
from tdsim.ui.theme.style import with_role
from tdsim.ui.widgets.basics import Caption
from tdsim.ui.widgets.layout import column


def remove_card(view: View) -> None:
    """Leave only its drawing. The header gets a hidden parent, or the view would show it again."""
    if view.property("role") != "card":
        return
    _remove_frame(view)
    if (top := view.body.takeAt(0)) and (header := top.layout()):
        holder = QWidget(view)
        holder.hide()
        holder.setLayout(header)
    for control in view.controls():
        control.hide()


def _remove_frame(card: QWidget) -> None:
    with_role(card, "")
    card.style().unpolish(card)
    card.style().polish(card)


class StudyPicture(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.runner, self.figure = Runner(self), FigureCard()
        self._study: Study | None = None
        _remove_frame(self.figure)
        titles = [x for x in self.figure.findChildren(QLabel) if x.property("role") == "title"]
        for heading in (*titles, *self.figure.findChildren(Caption)):
            heading.hide()
        column(self, self.figure)
        self.runner.changed.connect(self._show_findings)

    def show_study(self, study: Study) -> None:
        self._study = study
        self.runner.follow(study)

    def _show_findings(self) -> None:
        runner = self.runner
        if self._study and runner.findings:
            self.figure.show_figure(figure_of(self._study, *runner.findings))
        elif runner.problem:
            self.figure.show_message(sentence(runner.problem))
        else:
            self.figure.show_message("Computing…")
