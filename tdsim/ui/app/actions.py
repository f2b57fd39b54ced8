"""What the menus' commands do, and when they apply."""

from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tdsim.engine.lessons.slides import slide_of_page
from tdsim.files.code import TEMPLATE_LEARNERS, write_template
from tdsim.model.documents.lecture import Slide, Words, as_slide_scene
from tdsim.model.limits import MAX_LEARNERS
from tdsim.ui.app.header import Tab
from tdsim.ui.controls.code_row import add_own_learner
from tdsim.ui.lessons.lectures.editing import AddSlideDialog
from tdsim.ui.panels.update import UpdateView
from tdsim.ui.widgets.dialogs import ask_destination, tell, telling
from tdsim.ui.widgets.typing import finish_typing
from tdsim.ui.workbench.workbench import Workbench

if TYPE_CHECKING:
    from tdsim.ui.app.window import Window


def unlocked(window: "Window") -> Workbench | None:
    """The workbench on show, unless a lesson's question has locked it."""
    if window.slides and window.slides.shows_figure:
        return None
    return None if window.pages and window.pages.locked else window.workbench


def document(window: "Window") -> object:
    if window.tab == Tab.STUDY:
        return window.study.study
    if window.slides:
        return replace(window.slides.lecture, origin=None)  # or Save would rewrite its source
    return window.workbench and replace(window.workbench.store.scene, means_hidden=False)


def save(window: "Window", write: Callable[[Any], None]) -> None:
    """A file holds only what is valid, so saving now would quietly drop the rest of a draft."""
    if not finish_typing(window):
        tell(window, "Nothing was saved", "First put right the list that you are typing.")
    elif window.tab == Tab.EXPLORE and (mistake := window.explore.sidebar.mistake):
        tell(window, "Nothing was saved", f"First put the editor's draft right: {mistake}.")
    else:
        write(document(window))


def is_sampled(bench: Workbench) -> bool:
    return bench.store.scene.environment.process is not None


def can_add_learner(bench: Workbench) -> bool:
    return len(bench.store.scene.learners) < MAX_LEARNERS


def choose_next(bench: Workbench) -> None:
    scene = bench.store.scene
    later = [number for number in scene.learners if number > scene.chosen]
    bench.store.edit(replace(scene, chosen=min(later or scene.learners)), "choose")


def enlarge_next(bench: Workbench) -> None:
    scene = bench.store.scene
    order = [None, *(panel for row in scene.panels for panel in row), None]
    following = dict(pairwise(order)).get(scene.enlarged)
    bench.store.edit(replace(scene, enlarged=following), "enlarge")


def inspect(offset: int, bench: Workbench) -> None:
    if isinstance(view := bench.stage.views.get("update"), UpdateView):
        view.inspect(offset)


def choose(window: "Window", index: int) -> None:
    if window.reader and window.reader.locked:
        window.reader.choose(index)
    elif window.workbench and window.workbench.store.scene.steering:
        window.workbench.steering.choose(index)


def press_clicker(window: "Window", forwards: bool) -> None:
    if window.blank.isVisible():
        window.blank.hide()
    elif pages := window.pages:
        window.toast.hide()
        (pages.advance if forwards else pages.go_back)()
    elif window.tab == Tab.EXPLORE:
        (window.explore.player.step if forwards else window.explore.player.back)()
    elif window.tab == Tab.LESSONS and forwards:
        window.start_first_lesson()


def escape(window: "Window") -> None:
    if window.blank.isVisible():
        window.blank.hide()
    elif window.toast.isVisible():
        window.toast.hide()
    elif (bench := window.workbench) and bench.store.scene.enlarged:
        bench.store.edit(replace(bench.store.scene, enlarged=None))
    elif window.look.presenting:
        window.look.stop_presenting()
    elif window.slides:
        window.lessons.show_list()


def add_to_lecture(window: "Window") -> None:
    dialog = AddSlideDialog(_slide_on_show(window), window.mine, window)
    dialog.said.connect(window.toast.say)
    dialog.open()


def _slide_on_show(window: "Window") -> Slide:
    if not (bench := window.workbench):
        return Slide.of_study(Words(window.study.figure.title), window.study.study)
    if window.slides:
        return window.slides.as_shown()
    if window.reader and (prepared := window.reader.prepared):
        return slide_of_page(prepared, None if window.reader.locked else bench.store.scene)
    scene = bench.store.scene
    return Slide(Words(scene.environment.title), as_slide_scene(scene))


def ask_template(window: "Window", shape: str) -> None:
    def start(path: Path) -> None:
        with telling(window, "The template was not saved"):
            task = window.explore.store.scene.task
            write_template(path, shape, task)
            add_own_learner(window.explore.store, path, TEMPLATE_LEARNERS[task])
            window.toast.say(f"Open {path} in your editor. Each time you save, it is run again.")

    ask_destination(window, "Save the template", "my_algorithm.py", start)
