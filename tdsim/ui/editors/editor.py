"""What all editors share: a draft, which reaches the scene whenever it is valid."""

from collections.abc import Hashable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Generic

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QWidget

from tdsim.model.documents.scene import Scene
from tdsim.model.errors import InputError, sentence
from tdsim.model.processes.environment import Environment
from tdsim.ui.controls.editor_kinds import editor_for
from tdsim.ui.controls.scene_controls import gamma_control
from tdsim.ui.editors.unfinished import Draft, Unfinished
from tdsim.ui.state.jobs import Worker
from tdsim.ui.state.store import Store
from tdsim.ui.theme import theme
from tdsim.ui.theme.style import follow_theme, with_role
from tdsim.ui.widgets.basics import Button, label
from tdsim.ui.widgets.layout import STRETCH, Item, column, row

_REPORT_HEIGHT = theme.SMALL * 3.8  # three lines, so that the usual complaint moves nothing
_PATIENCE = 0.008  # a small draft is judged within its own keystroke


@dataclass(frozen=True)
class Verdict:
    """An environment, or why the draft does not make one."""

    environment: Environment | None = None
    problem: str = ""
    mistakes: Sequence[Any] = ()  # for the editor to mark in place


@dataclass(frozen=True)
class _Earlier(Generic[Draft]):
    draft: Draft
    base: Environment | None
    faulty: bool


class Editor(QFrame, Generic[Draft]):
    """Keeps its draft while it is closed, and sets it aside when something else is opened."""

    done = Signal()
    kind: ClassVar[str]
    heading: ClassVar[str]

    def __init__(self, store: Store, draft: Draft) -> None:
        super().__init__()
        self._store = store
        self.draft = draft
        self.mistake = ""
        self.worker = Worker(self._take_verdict, self)
        self._base: Environment | None = None  # the last one that was opened or made here
        self._touched = False  # the draft holds work of the user's
        self._in_doubt = False  # it is faulty, or has yet to be judged
        self._set_aside: list[_Earlier[Draft]] = []
        self._unfinished = Unfinished(self.kind, self.packed, self)
        self._gesture: Hashable = None
        self._gamma = gamma_control(store)
        self._status = label(role="note", wrap=True)
        self._status.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._problem = label(role="warning", wrap=True)
        self._problem.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._earlier = Button(
            "Earlier draft", self._bring_back, "link", tip="Bring back what you had here before"
        )
        self._earlier.hide()
        for each in self._unfinished.read(self.unpacked):
            self.offer(each)

    # Each kind of editor provides these.

    def draft_of(self, environment: Environment) -> Draft:
        raise NotImplementedError

    def show_draft(self) -> None:
        raise NotImplementedError

    def judge(self, draft: Draft, title: str) -> Verdict:
        """Runs on a worker thread."""
        raise NotImplementedError

    def packed(self, draft: Draft) -> object:
        """As JSON can hold it. Runs on a worker thread."""
        return draft

    def unpacked(self, packed: Any) -> Draft:
        raise NotImplementedError

    def mark(self, verdict: Verdict) -> None:
        """Show in place what was found."""

    def lay_out(self, above: Sequence[Item], below: Sequence[Item], focus: QWidget) -> None:
        """`above` and `below` the line that says how the draft stands."""
        self.first_focus = focus
        report = QWidget()
        column(report, self._status, self._problem)
        follow_theme(report, lambda: report.setMinimumHeight(theme.px(_REPORT_HEIGHT)))
        done = Button("Done", self.done.emit, "primary")
        top = row(None, label(self.heading, "title"), STRETCH, self._earlier, done)
        items = top, *above, report, *below, self._gamma
        column(with_role(self, "card"), *items, gap=6, margin=(theme.PADDING, 9))

    def open(self, *, resume: bool) -> None:
        """Edit the scene's environment; or with `resume`, rather go on with the user's own."""
        present = self._store.scene.environment
        rather_own = resume and self._touched and bool(present.name)
        if editor_for(present) == self.kind and not rather_own:
            self._adopt(present)
        elif self._base is not present:
            self.show_draft()
            self._submit(None)
        self.show_scene(self._store.scene)

    def let_go(self) -> None:
        """An edit that is still being judged must not overwrite a later choice of environment."""
        if self._store.scene.environment is not self._base:
            self.worker.abandon()

    def follow(self) -> bool:
        """The scene's environment has changed. Whether this editor can show it."""
        present = self._store.scene.environment
        self.let_go()
        if editor_for(present) != self.kind:
            return False
        self._adopt(present)
        return True

    def show_scene(self, scene: Scene) -> None:
        self._gamma.show_scene(scene)

    def change(self, draft: Draft, gesture: Hashable = None) -> None:
        """The user's edit. Those in a row with the same gesture are undone as one."""
        if draft != self.draft:
            self.draft, self._touched = draft, True
            self._submit(gesture)

    def offer(self, draft: Draft) -> None:
        """An unfinished draft from an earlier launch."""
        self._set_aside.append(_Earlier(draft, None, faulty=True))
        self._earlier.show()

    def finish(self) -> None:
        self.worker.wait(None)
        self._unfinished.finish()

    def shut_down(self) -> None:
        self._keep_unfinished()
        self.worker.close()
        self._unfinished.close()

    def _adopt(self, environment: Environment) -> None:
        if environment is not self._base:
            self.worker.abandon()
            self._replace(self.draft_of(environment), environment)
            self._report(Verdict(environment))

    def _bring_back(self) -> None:
        earlier = self._set_aside.pop()
        self._replace(earlier.draft, earlier.base, place=0)  # so asking again goes further back
        self._touched = True
        self._submit(None)
        self.first_focus.setFocus()

    def _replace(self, draft: Draft, base: Environment | None, place: int | None = None) -> None:
        if self._touched:
            at = len(self._set_aside) if place is None else place
            self._set_aside.insert(at, _Earlier(self.draft, self._base, self._in_doubt))
        returned = any(each.draft == draft for each in self._set_aside)
        self._set_aside = [each for each in self._set_aside if each.draft != draft]
        self.draft, self._base, self._touched = draft, base, returned
        self._earlier.setVisible(bool(self._set_aside))
        self.show_draft()

    def _submit(self, gesture: Hashable) -> None:
        draft, base, gamma = self.draft, self._base, self._store.scene.gamma
        initial = base.initial if base and not isinstance(base.initial, tuple) else 0.0
        self._gesture = None if gesture is None else (self, gesture)
        if base is None:
            title = f"My {self.kind}"
        else:
            title = f"{base.title}, edited" if base.name else base.title

        def job() -> Verdict:
            try:
                verdict = self.judge(draft, title)
            except InputError as error:
                return Verdict(problem=str(error))
            if made := verdict.environment:
                panels = (base or made).panels
                return Verdict(replace(made, gamma=gamma, initial=initial, panels=panels))
            return verdict

        self._in_doubt = True
        self.worker.submit(job)
        self.worker.wait(_PATIENCE)

    def _take_verdict(self, outcome: Future[Verdict]) -> None:
        verdict = outcome.result()
        self._report(verdict)
        if made := verdict.environment:
            self._base = made
            self._store.edit(_with_edited(self._store.scene, made), self._gesture)

    def _report(self, verdict: Verdict) -> None:
        self.mistake = problem = verdict.problem
        self._problem.setText(
            problem and f"{sentence(problem)} The panels show the last valid version."
        )
        self._status.setText(verdict.environment.description if verdict.environment else "")
        self._problem.setVisible(bool(problem))
        self._status.setVisible(not problem)
        self.mark(verdict)
        self._in_doubt = bool(problem)
        self._keep_unfinished()

    def _keep_unfinished(self) -> None:
        earlier = [each.draft for each in self._set_aside if each.faulty]
        self._unfinished.keep([*earlier, self.draft] if self._in_doubt else earlier)


def _with_edited(scene: Scene, environment: Environment) -> Scene:
    """The same learners and γ. Given episodes are shown learned to their end."""
    if editor_for(scene.environment) == editor_for(environment):
        scene = scene.with_environment(environment)
    else:
        fresh = scene.moved_to(environment)
        scene = replace(fresh, learners=scene.learners, chosen=scene.chosen, gamma=scene.gamma)
    if environment.data is None:
        return scene
    return replace(scene, horizon=environment.episodes).at(environment.episodes)
