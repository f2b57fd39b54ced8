"""Takes a student through a lesson: predict, run, then read why."""

import secrets
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QResizeEvent

from tdsim.engine.lessons.pages import Prepared, Solution, prepare, retold, solve
from tdsim.engine.lessons.review import varied
from tdsim.engine.simulation import Simulation
from tdsim.files.course import course
from tdsim.model.documents.lesson import Control, Lesson, Page
from tdsim.model.documents.scene import Position, Scene
from tdsim.model.environments import built_in
from tdsim.model.errors import InputError
from tdsim.ui.lessons.answer import Answer
from tdsim.ui.lessons.markdown import typeset_all
from tdsim.ui.lessons.overview import Overview
from tdsim.ui.lessons.pane import LessonPane, Phase
from tdsim.ui.lessons.progress import note_finished, note_first_try
from tdsim.ui.state.jobs import Worker
from tdsim.ui.state.store import Store
from tdsim.ui.workbench.workbench import Workbench

_WAIT_SECONDS = 0.01  # a page that is ready by then follows the last without a blank
_PAINTING_MILLISECONDS = 250  # typesetting holds the GIL, so it lets a new page be painted first


class _Explained(NamedTuple):
    """A page that was explained, as it was left."""

    prepared: Prepared
    solution: Solution | None
    answer: Answer
    scene: Scene


class Reader(Workbench):
    explore = Signal(object)  # a scene
    left = Signal(bool)  # whether the lesson was finished
    arrived = Signal()  # the page that was turned to, or why it cannot be shown

    lesson: Lesson  # from the first `open`

    def __init__(self) -> None:
        store = Store(Scene.of(built_in("random-walk")))
        self.pane = pane = LessonPane(store)
        super().__init__(store, pane)
        self.page, self.phase = 0, Phase.EXPLAIN
        self.presenting = False
        self.problem = ""  # why the page cannot be shown
        self._attempt, self._for_a_picture = 0, False
        self._last_text = ""  # which a calculation with new numbers should differ from
        self.prepared: Prepared | None = None
        self._solution: Solution | None = None
        self._ready: dict[tuple[Page, int], Prepared] = {}  # by page and attempt
        self._explained: dict[int, _Explained] = {}  # by page
        self._seed = 0  # that the words on show are about, or are being worked out for
        self._retold: tuple[str, str] | None = None  # the text and the reason, for a new seed
        self._answer = Answer()
        self._awaiting_solution = False  # to mark a first try
        self._tried: set[tuple[int, int]] = set()  # pages and seeds that have had their first try
        # Each simulation is used by one worker alone.
        self._preparing, self._preparer = Worker(self._take_page, self), Simulation()
        self._solving, self._solver = Worker(self._take_solution, self), Simulation()
        self._retelling, self._reteller = Worker(self._take_words, self), Simulation()
        self._painting = QTimer(self, singleShot=True, interval=_PAINTING_MILLISECONDS)
        self._painting.timeout.connect(self._work_ahead)

        store.changed.connect(self._follow_seed)
        pane.chosen.connect(self.choose)
        pane.advanced.connect(self.advance)
        pane.went_back.connect(self.go_back)
        pane.renewed.connect(self._renew)
        pane.explored.connect(self.open_in_explore)
        pane.overview_asked.connect(self.show_overview)
        pane.left.connect(lambda: self.left.emit(False))

    @property
    def locked(self) -> bool:
        """The scene holds still until the student has committed to an answer."""
        return self.phase is not Phase.EXPLAIN

    @property
    def _still_to_come(self) -> Position | None:
        """Where the page goes on to after its explanation, unless it is there already."""
        then = self.prepared.page.then if self.prepared and not self.locked else None
        return then if then and self.store.scene.position < then else None

    def _place_of(self, page: int) -> tuple[str, int]:
        """The lesson's title and the page that progress is noted under."""
        reviews = self.lesson.reviews
        return reviews[page] if reviews else (self.lesson.title, page)

    def open(self, lesson: Lesson, page: int, *, for_a_picture: bool = False) -> None:
        """In a picture, a calculation always has the same numbers, and no progress is made."""
        self.lesson, self._for_a_picture = lesson, for_a_picture
        self.prepared, self._explained, self._tried = None, {}, set()
        self.pane.find_pictures_in(lesson.origin.parent if lesson.origin else None)
        self._attempt = -1 if for_a_picture else secrets.randbelow(10**6)
        self.turn_to(page, wait_seconds=0)

    def turn_to(self, number: int, wait_seconds: float = _WAIT_SECONDS) -> None:
        self._clear_for(number)
        self._attempt += 1
        page, attempt = self.lesson.pages[number], self._attempt
        ready, unlike = self._ready.get((page, attempt)), self._last_text
        work = partial(_prepare, page, self._preparer, attempt, bool(self.lesson.reviews), unlike)
        self._preparing.submit(lambda: ready or work())
        self._preparing.wait(wait_seconds)
        if self._preparing.busy:
            self.pane.show_problem("")

    def show_overview(self) -> None:
        rows = [self._numbered_title(number) for number in range(len(self.lesson.pages))]
        leave = partial(self.left.emit, False)
        Overview(self, self.lesson.title, rows, self.page, self._return_to, leave).open()

    def choose(self, index: int) -> None:
        if self.phase is Phase.PREDICT and self.prepared and index < len(self.prepared.choices):
            self._answer.choice = index
            self._show()

    def advance(self) -> None:
        """What a clicker's one button does."""
        if self._preparing.busy or self._awaiting_solution:
            return
        if self.phase is Phase.PREDICT:
            self._commit()
        elif self.phase is Phase.WATCH:
            self.explain()
        elif then := self._still_to_come:
            self.player.pause()
            self.store.edit(self.store.scene.at(*then))
            self._show()
        else:
            self.skip()

    def skip(self) -> None:
        if self.page + 1 < len(self.lesson.pages):
            self.turn_to(self.page + 1)
        else:
            self.left.emit(True)

    def go_back(self) -> None:
        """To the start of this page if it has been run, and otherwise to the one before."""
        answered = self.prepared and self.prepared.page.question and self.phase is not Phase.PREDICT
        if answered:
            self._attempt -= 1
            self.turn_to(self.page)
        elif self.page:
            self._return_to(self.page - 1)
        else:
            self.left.emit(False)

    def explain(self) -> None:
        assert self.prepared
        self.player.pause()
        self.phase = Phase.EXPLAIN
        self.store.reset(self.prepared.result)
        self.pane.controls.set_controls(self.prepared.page.controls)
        if not self._for_a_picture:
            note_finished(*self._place_of(self.page))
        self._show()

    def open_in_explore(self) -> None:
        self.explore.emit(replace(self.store.scene.in_full, next_step_shown=False))

    def finish(self) -> None:
        self._preparing.wait(None)
        if self._painting.isActive():
            self._work_ahead()
        self._solving.wait(None)
        self._retelling.wait(None)
        super().finish()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.pane.fit()

    def _numbered_title(self, page: int) -> str:
        """The course's pages go by numbers such as 5.4, in a review too."""
        title, number = self._place_of(page)
        of_course = (e for e in course() if self.lesson.reviews or e.path == self.lesson.origin)
        lesson = next((f"{each.number}." for each in of_course if each.title == title), "")
        return f"{lesson}{number + 1}\u2002{self.lesson.pages[page].title}"

    def _clear_for(self, number: int) -> None:
        self.player.pause()
        self._explained.pop(self.page, None)
        if self.prepared and not self.locked:
            answered = self._solution, self._answer
            self._explained[self.page] = _Explained(self.prepared, *answered, self.store.scene)
        self.page, self.problem, self.store.pins = number, "", ()
        self.prepared = self._solution = self._retold = None
        self._answer, self._awaiting_solution = Answer(), False
        self._painting.stop()
        for worker in (self._preparing, self._solving, self._retelling):
            worker.abandon()
        title, pages = self._numbered_title(number), len(self.lesson.pages)
        self.pane.show_heading(self.lesson.title, title, number, pages)
        self.pane.controls.set_controls(())

    def _return_to(self, number: int) -> None:
        """As the page was left, if it had been explained."""
        if number == self.page:
            return
        if not (left := self._explained.get(number)):
            self.turn_to(number)
            return
        self._clear_for(number)
        self.prepared, self._solution, self._answer, scene = left
        self.phase, self._seed = Phase.EXPLAIN, left.prepared.scene.seed
        self.transport.setVisible(Control("transport") in left.prepared.page.controls)
        self.pane.answer.setText("" if left.answer.typed is None else f"{left.answer.typed:g}")
        self.store.reset(scene)
        self.pane.controls.set_controls(left.prepared.page.controls)
        self._show()
        self._painting.start()
        self.arrived.emit()

    def _renew(self) -> None:
        if self.prepared:
            self._last_text = self.prepared.text
        self.turn_to(self.page)

    def _follow_seed(self) -> None:
        """After New experience, the words are worked out again."""
        prepared, seed = self.prepared, self.store.scene.seed
        if not prepared or seed == self._seed:
            return
        self._seed = seed
        if prepared.page.question and prepared.page.question.answer:
            self._renew()
        elif seed == prepared.scene.seed:
            self._retelling.abandon()
            self._retold = None
            self._show()
        else:
            self._retelling.submit(lambda: _retell(prepared, seed, self._reteller))

    def _take_words(self, outcome: Future[tuple[str, str]]) -> None:
        try:
            self._retold = outcome.result()
        except InputError as error:
            self._show_problem(error)
        else:
            self._show()

    def _work_ahead(self) -> None:
        """While the student reads: this page's answer, and the next page."""
        self._painting.stop()
        prepared = self.prepared
        assert prepared
        following, attempt = self.lesson.pages[self.page + 1 : self.page + 2], self._attempt + 1
        review = bool(self.lesson.reviews)

        def work() -> Solution | None:
            solution = solve(prepared, self._solver) if prepared.page.question else None
            if solution:
                typeset_all(solution.why, *solution.feedback, *(said for _, said in solution.slips))
            with suppress(InputError):  # it is reported when that page is turned to
                self._ready = {
                    (p, attempt): _prepare(p, self._solver, attempt, review) for p in following
                }
            return solution

        self._solving.submit(work)

    def _take_page(self, outcome: Future[Prepared]) -> None:
        try:
            prepared = outcome.result()
        except InputError as error:
            self._show_problem(error)
        else:
            self._begin(prepared)
            self._painting.start()
        self.arrived.emit()

    def _begin(self, prepared: Prepared) -> None:
        self._seed = prepared.scene.seed
        self.pane.answer.clear()
        self.transport.setVisible(Control("transport") in prepared.page.controls)
        if prepared.page.question is None:
            self.prepared = replace(prepared, result=prepared.scene)
            self.explain()
            return
        self.prepared, self.phase = prepared, Phase.PREDICT
        self.store.reset(replace(prepared.scene, next_step_shown=prepared.page.question.shows_step))
        self._show()
        if prepared.page.question.answer and not self.presenting:
            self.pane.answer.setFocus()

    def _take_solution(self, outcome: Future[Solution | None]) -> None:
        awaited, self._awaiting_solution = self._awaiting_solution, False
        try:
            self._solution = outcome.result()
        except InputError as error:
            self._show_problem(error)
        else:
            self._show()
            if awaited:
                self._commit()

    def _show_problem(self, error: InputError) -> None:
        self.phase, self.prepared, self.problem = Phase.EXPLAIN, None, str(error)
        self.store.locked = False
        self.pane.show_problem(f"This page cannot be shown: {error}")

    def _commit(self) -> None:
        """A class answers aloud, so while presenting no answer has to be entered."""
        assert self.prepared
        prepared, answer = self.prepared, self._answer
        try:
            answer.enter(self.pane.answer.text())
        except InputError:
            self.pane.say("Type a number, such as 0.125.", "warning")
            return
        if not (answer.is_given or self.presenting):
            how = "Choose a prediction" if prepared.choices else "Type your answer"
            self.pane.say(f"{how} first. A guess will do.", "warning")
            return
        if not (self.presenting or answer.hint or self._passes_first_try()):
            return
        self.window().setFocus()
        self.phase = Phase.WATCH
        self._show()
        self.store.reset(prepared.result.at(*prepared.scene.position))
        self.pictures.settle()
        if (steps := prepared.steps) > 0:
            self.player.run_for(steps)
        else:
            self.store.reset(prepared.result)
        if not prepared.choices and answer.is_given:
            self.explain()  # a calculation is marked at once

    def _passes_first_try(self) -> bool:
        """A wrong answer gets its hint. One that cannot be marked yet is committed again later."""
        if self._solution is None:
            self._awaiting_solution = True
            self.pane.say("Checking…", "muted")
            if self._painting.isActive():
                self._work_ahead()
            return False
        right = self._answer.judge_first_try(self._solution)
        if not self._for_a_picture and (self.page, self._seed) not in self._tried:
            self._tried.add((self.page, self._seed))
            note_first_try(*self._place_of(self.page), right=right)
        if not right:
            self._show()
            self.pane.point_to_hint()
        return right

    def _show(self) -> None:
        assert self.prepared
        self.transport.setEnabled(not self.locked)
        self.store.locked = self.locked
        prepared, solution = self.prepared, self._solution
        if self._retold:
            prepared = replace(prepared, text=self._retold[0])
            solution = solution and replace(solution, why=self._retold[1])
        self.pane.show_page(prepared, self.phase, self._answer, solution)
        if self._still_to_come:
            self.pane.offer_to_go_on()


def _prepare(
    page: Page, simulation: Simulation, attempt: int, review: bool, unlike: str = ""
) -> Prepared:
    page = varied(page, simulation, attempt) if review else page
    prepared = prepare(page, simulation, attempt, unlike)
    typeset_all(prepared.text, prepared.prompt, *prepared.choices)
    return prepared


def _retell(prepared: Prepared, seed: int, simulation: Simulation) -> tuple[str, str]:
    words = retold(prepared, seed, simulation)
    typeset_all(*words)
    return words
