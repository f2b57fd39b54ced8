"""One method of the study, and the settings to try it with."""

from collections.abc import Hashable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QFrame

from tdsim.model.documents.study import Study
from tdsim.model.documents.study_edits import carried_over
from tdsim.model.learning.learner import Learner
from tdsim.model.learning.left_out import why_left_out
from tdsim.model.parameters import ALPHA, BETA, EPSILON, LAMBDA, Choice, N, Number, Parameter
from tdsim.ui.controls.feature_controls import FeatureControls, features_phrase
from tdsim.ui.controls.learner_card import AlgorithmMenu, LearnerName
from tdsim.ui.controls.off_policy import CorrectionMenu
from tdsim.ui.controls.scene_controls import StoreControl
from tdsim.ui.study.controls import ListControl
from tdsim.ui.study.store import StudyStore
from tdsim.ui.theme import theme
from tdsim.ui.theme.style import follow_theme
from tdsim.ui.widgets.basics import close_button, label, show_text
from tdsim.ui.widgets.disclosure import Disclosure
from tdsim.ui.widgets.layout import KeyedColumn, card, row

# The field of a series that lists each parameter's values.
_LISTS = {ALPHA: "alphas", LAMBDA: "lookaheads", N: "lookaheads", EPSILON: "epsilons"}
_LAMBDA_RETURN = {
    "online": "Waits for the end, then updates in order: the book calls this “off-line”.",
    "offline": "Sums its updates, as the lecture’s “offline” does. Not the book’s “off-line”.",
}


class MethodCard(QFrame):
    def __init__(self, store: StudyStore, place: int) -> None:
        super().__init__()
        self._store, self._place, self._name = store, place, f"Method {place + 1}"
        self._choices = KeyedColumn(self._choice_control, gap=5)
        self._remove = close_button(
            lambda: store.change(lambda study: study.with_series(place)),
            f"Remove method {place + 1}",
            "Remove this method",
        )
        self._algorithm = AlgorithmMenu(self._name, self._switch_to)
        self._lists = {each: ListControl(each, self._name) for each in _LISTS}
        for each, control in self._lists.items():
            control.box.entered.connect(partial(self._set_list, _LISTS[each]))
        self._remark = label(role="note", wrap=True)
        self._features = FeatureControls(
            self._name, place + 1, self._set_learner, store.end_gesture
        )
        rare = self._remark, self._choices.layout, self._features
        self._more = Disclosure(f"More about method {place + 1}", *rare)
        marker = LearnerName(place + 1, "")
        follow_theme(marker, lambda: marker.setFixedWidth(theme.px(20)))
        header = row(None, marker, (self._algorithm, 1), self._remove, gap=5)
        self._left_out = label(role="note", wrap=True)
        self._correction = CorrectionMenu(self._name, self._switch_to)
        rows = (self._correction, self._left_out, *self._lists.values(), self._more)
        card(self, header, *rows, gap=5)

    def show_study(self, study: Study) -> None:
        series = study.series[self._place]
        learner = series.learner
        self._algorithm.show_learner(learner)
        show_text(self._left_out, why_left_out(study.environment, learner))
        self._correction.show_learner(study.environment, learner)
        self._remove.setEnabled(len(study.series) > 1)
        for listed, control in self._lists.items():
            control.setVisible((name := listed.name) in learner.parameters)
            if isinstance(parameter := learner.parameters.get(name), Number):
                values = getattr(series, _LISTS[listed])
                control.box.show_values(parameter, values or (learner.get(name),))

        choices = [p for p in learner.parameters.values() if isinstance(p, Choice) or p == BETA]
        for each in self._choices.widgets_for(choices):
            each.show_document(study)
        summary = ", ".join(learner.phrase(choice.name) for choice in choices)
        if forward := learner.method.forward_view:
            self._remark.setText(_LAMBDA_RETURN[learner.updates])
            summary = "summed" if learner.updates == "offline" else "in order, as in the book"
        self._remark.setVisible(forward)
        self._more.sum_up(features_phrase(study.environment, learner), summary)
        self._more.setVisible(bool(choices) or learner.takes_features)
        self._features.setVisible(learner.takes_features)
        self._features.show_learner(study.environment, learner)

    def _set_learner(self, learner: Learner, gesture: Hashable) -> None:
        """Features that suggest another α replace a single one, but leave a sweep alone."""
        series = self._store.study.series[self._place]
        alphas = series.alphas if series.alphas[1:] or learner.alpha == series.learner.alpha else ()
        changed = replace(series, learner=learner, alphas=alphas)
        self._store.change(lambda study: study.with_series(self._place, changed), gesture)

    def _choice_control(self, choice: Parameter) -> StoreControl[Study]:
        def read(study: Study) -> Any:
            return study.series[self._place].learner.get(choice.name)

        def write(study: Study, value: object) -> Study:
            learner = study.series[self._place].learner
            return self._with_learner(study, learner.set(choice.name, value))

        return StoreControl(self._store, choice, read, write, self._name)

    def _switch_to(self, learner: Learner) -> None:
        self._store.change(lambda study: self._with_learner(study, learner))

    def _with_learner(self, study: Study, learner: Learner) -> Study:
        series = study.series[self._place]
        return study.with_series(self._place, carried_over(series, learner, study))

    def _set_list(self, field: str, values: tuple[float, ...]) -> None:
        lists: dict[str, Any] = {field: values}
        place = self._place
        self._store.change(lambda s: s.with_series(place, replace(s.series[place], **lists)))
