"""Gives a lecture, from a clicker's two keys."""

from concurrent.futures import Future
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from tdsim.engine.lessons.expressions import PLACEHOLDER
from tdsim.engine.lessons.slides import filled, steps_of_reveal
from tdsim.engine.simulation import Simulation
from tdsim.model.documents.lecture import Lecture, Slide, Words, as_slide_scene
from tdsim.model.documents.lesson import Control
from tdsim.model.documents.scene import Scene
from tdsim.model.environments import built_in
from tdsim.model.errors import InputError
from tdsim.ui.lessons.lectures.frame import SlideFrame
from tdsim.ui.lessons.lectures.pictures import StudyPicture, remove_card
from tdsim.ui.lessons.markdown import typeset_all
from tdsim.ui.lessons.overview import Overview
from tdsim.ui.lessons.pane import Phase
from tdsim.ui.state.jobs import Worker
from tdsim.ui.state.store import Store
from tdsim.ui.theme.style import follow_theme
from tdsim.ui.theme.theme import px
from tdsim.ui.workbench.workbench import Workbench

_WAIT_SECONDS = 0.05  # words that are ready by then appear with their picture
_MARGINS = (24, 6, 24, 0)


class _Prepared(NamedTuple):
    """A slide's words with their numbers, as its author set it."""

    question: Words | None
    answer: Words
    steps: int  # that its reveal plays


class _Revealed(NamedTuple):
    """A revealed slide as the lecturer left it."""

    scene: Scene
    words: Words | None


class SlideShow(Workbench):
    explore = Signal(object)  # a scene or a study
    left = Signal()
    turned = Signal()

    lecture: Lecture  # from the first `open`

    def __init__(self) -> None:
        store = Store(Scene.of(built_in("random-walk")))
        super().__init__(store, QWidget(visible=False))
        self.number, self.phase = 0, Phase.EXPLAIN
        self.problem = ""  # why the slide's words cannot be shown
        self.frame, self.study = SlideFrame(store, self.show_overview), StudyPicture()
        self._prepared: dict[Slide, _Prepared] = {}
        self._revealed: dict[int, _Revealed] = {}  # by slide number
        self._retold: Words | None = None  # for a scene that has been changed since
        # Each simulation is used by one worker alone.
        self._preparing, self._preparer = Worker(self._take_prepared, self), Simulation()
        self._retelling, self._reteller = Worker(self._take_retold, self), Simulation()

        around = self.around_stage
        around.insertWidget(0, self.frame.above)
        around.addWidget(self.study, 1)
        around.addWidget(self.frame.below)
        follow_theme(self, lambda: around.setContentsMargins(*map(px, _MARGINS)))
        self.pictures.changed.connect(self._remove_cards)
        self.player.changed.connect(self._answer_after_the_run)
        store.changed.connect(self._retell)

    @property
    def slide(self) -> Slide:
        return self.lecture.slides[self.number]

    @property
    def locked(self) -> bool:
        return self.phase is not Phase.EXPLAIN

    @property
    def shows_figure(self) -> bool:
        return self.stage.isHidden()

    @property
    def can_play(self) -> bool:
        return not self.shows_figure

    @property
    def side_names_learners(self) -> bool:
        return self.shows_figure

    def open(self, lecture: Lecture, number: int = 0, *, revealed: bool = False) -> None:
        self.phase = Phase.PREDICT  # nothing of the last lecture is remembered
        self.lecture, self._prepared, self._revealed = lecture, {}, {}
        self.frame.text.folder = lecture.origin.parent if lecture.origin else None
        self.pictures.start_averaging()
        self.turn_to(number, revealed=revealed)

    def turn_to(self, number: int, *, revealed: bool = False) -> None:
        """A slide that has been revealed is as it was left."""
        self._end_run()
        if self.phase is Phase.EXPLAIN:
            self._revealed[self.number] = _Revealed(self.store.scene, self._retold)
        self.number, self.problem, self.store.pins = number, "", ()
        self.turned.emit()
        slide = self.slide
        self.frame.number.setText(f"{number + 1} / {len(self.lecture.slides)}")
        self._prepare_ahead()
        if slide.opening and not revealed and number not in self._revealed:
            self._enter(Phase.PREDICT, slide.opening.scene)
        else:
            self._enter(Phase.EXPLAIN, *self._revealed.get(number, (slide.scene, None)))

    def advance(self) -> None:
        if self.phase is Phase.PREDICT:
            self._run()
        elif self.phase is Phase.WATCH:
            self._end_run()
        elif self.number + 1 < len(self.lecture.slides):
            self.skip()
        else:
            self.said.emit("That was the last slide. Esc leaves the lecture.")

    def skip(self) -> None:
        self.turn_to(min(self.number + 1, len(self.lecture.slides) - 1))

    def go_back(self) -> None:
        """To this slide's question if it has been revealed, and otherwise to the one before."""
        if self.slide.opening and self.phase is not Phase.PREDICT:
            self._revealed.pop(self.number, None)
            self._enter(Phase.PREDICT, self.slide.opening.scene)
        elif self.number:
            self.turn_to(self.number - 1, revealed=True)

    def show_overview(self) -> None:
        """A slide that is yet to be revealed is listed by its question."""
        revealed = {*self._revealed} if self.locked else {*self._revealed, self.number}
        rows = [
            f"{i + 1}   {(s.opening.words if s.opening and i not in revealed else s.words).title}"
            for i, s in enumerate(self.lecture.slides)
        ]
        Overview(self, self.lecture.title, rows, self.number, self.turn_to, self.left.emit).open()

    def open_in_explore(self) -> None:
        self.explore.emit(self.slide.study or self.store.scene.in_full)

    def as_shown(self) -> Slide:
        """Its controls and claims were chosen for its own scene, and may not suit a changed one."""
        slide, scene = self.slide, as_slide_scene(self.store.scene)
        if self.locked or slide.study or scene == slide.scene:
            return slide
        return replace(slide, scene=scene, controls=(), claims=())

    def finish(self) -> None:
        while self._preparing.busy:
            self._preparing.wait(None)
        self._end_run()
        self._retelling.wait(None)
        if self.shows_figure:
            self.study.runner.worker.wait(None)
        else:
            super().finish()

    def _enter(self, phase: Phase, scene: Scene, retold: Words | None = None) -> None:
        slide, self.phase = self.slide, Phase.PREDICT  # meanwhile, nothing follows the scene
        self.player.pause()
        self._retelling.abandon()
        self.frame.controls.set_controls(())
        figure = slide.study is not None and phase is Phase.EXPLAIN
        self.stage.setVisible(not figure)
        self.study.setVisible(figure)
        if slide.study:  # it runs while its question is on show
            self.study.show_study(slide.study)
        if figure:
            self.legend.hide()
        else:
            self.store.reset(scene)
        self.phase, self._retold, self.store.locked = phase, retold, phase is not Phase.EXPLAIN
        self.transport.setVisible(Control("transport") in slide.controls)
        self.transport.setEnabled(not self.locked)
        if not self.locked:
            self.frame.controls.set_controls(slide.controls)
        self._show_words()

    def _run(self) -> None:
        slide = self.slide
        assert slide.opening
        prepared = self._prepared.get(slide)
        if prepared and prepared.steps > 0:
            self._enter(Phase.WATCH, slide.scene.at(*slide.opening.scene.position))
            self.pictures.settle()
            self.player.run_for(prepared.steps)
        else:
            self._enter(Phase.EXPLAIN, slide.scene)

    def _end_run(self) -> None:
        if self.phase is Phase.WATCH:
            self._enter(Phase.EXPLAIN, self.slide.scene)

    def _answer_after_the_run(self) -> None:
        if not self.player.playing:
            self._end_run()

    def _show_words(self) -> None:
        slide, prepared = self.slide, self._prepared.get(self.slide)
        title = (slide.opening.words if slide.opening and self.locked else slide.words).title
        if self.problem:
            self.frame.show_problem(title, f"This slide cannot be shown: {self.problem}")
        elif prepared is None:
            self.frame.show_words(Words(title))
        elif self.locked and prepared.question:
            self.frame.show_words(prepared.question)
        else:
            self.frame.show_words(self._retold or prepared.answer)

    def _prepare_ahead(self) -> None:
        """This slide's words, and then the next one's while the lecturer talks."""
        coming = self.lecture.slides[self.number : self.number + 2]
        if slide := next((each for each in coming if each not in self._prepared), None):
            self._preparing.submit(partial(_prepare, slide, self._preparer))
            if slide is self.slide:
                self._preparing.wait(_WAIT_SECONDS)

    def _take_prepared(self, outcome: Future[tuple[Slide, _Prepared | InputError]]) -> None:
        slide, prepared = outcome.result()
        if isinstance(prepared, _Prepared):
            self._prepared[slide] = prepared
            self._prepare_ahead()
        elif slide is self.slide:
            self.problem = str(prepared)
        if slide is self.slide:
            self._show_words()

    def _retell(self) -> None:
        """The numbers in the words follow the picture."""
        words, scene = self.slide.words, self.store.scene
        if not self.locked and PLACEHOLDER.search(words.text + words.formula):
            self._retelling.submit(partial(_words_for, words, scene, scene, self._reteller))

    def _take_retold(self, outcome: Future[Words]) -> None:
        self._retold = Words(self.slide.words.title)
        with suppress(InputError):  # such as for a third step, in an episode that has none
            self._retold = outcome.result()
        self._show_words()

    def _remove_cards(self) -> None:
        for view in self.panels():
            remove_card(view)
            view.may_write_rule = not self.slide.words.formula


def _prepare(slide: Slide, simulation: Simulation) -> tuple[Slide, _Prepared | InputError]:
    try:
        question = slide.opening and _words_for(*slide.opening, slide.scene, simulation)
        answer = _words_for(slide.words, slide.scene, slide.scene, simulation)
        return slide, _Prepared(question, answer, steps_of_reveal(slide, simulation))
    except InputError as error:
        return slide, error


def _words_for(words: Words, scene: Scene, result: Scene, simulation: Simulation) -> Words:
    words = filled(words, scene, result, simulation)
    typeset_all(words.text, words.displayed_formula)
    return words
