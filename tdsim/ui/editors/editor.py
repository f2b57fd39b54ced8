"""What all editors share: a draft, which reaches the scene whenever it is valid."""

from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Any, ClassVar, Generic, TypeVar

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QWidget

from tdsim.files.mine import new_id
from tdsim.model.documents.scene import Scene
from tdsim.model.errors import InputError, sentence
from tdsim.model.parameters import GAMMA
from tdsim.model.processes.behaviour import with_behaviour_kept
from tdsim.model.processes.drawings import Arranged, Drawing
from tdsim.model.processes.environment import Environment
from tdsim.model.processes.policies import with_policy_kept
from tdsim.ui.controls.editor_kinds import editor_for
from tdsim.ui.controls.scene_controls import field_control
from tdsim.ui.state.jobs import Worker
from tdsim.ui.state.mine import Mine
from tdsim.ui.state.store import Store
from tdsim.ui.theme import theme
from tdsim.ui.theme.style import follow_theme
from tdsim.ui.widgets.basics import Button, label, show_text
from tdsim.ui.widgets.layout import Item, card, column, row

Draft = TypeVar("Draft")

_REPORT_HEIGHT = theme.SMALL * 3.8  # three lines, so that the usual complaint moves nothing
_WAIT_SECONDS = 0.008  # a small draft is judged within its own keystroke


@dataclass(frozen=True)
class Verdict:
    """An environment, or why the draft does not make one."""

    environment: Environment | None = None
    problem: str = ""
    mistakes: Sequence[Any] = ()  # for the editor to mark in place


class Editor(QFrame, Generic[Draft]):
    """From the first change on, what it holds is an entry of the Mine list, valid or not."""

    done = Signal()
    kind: ClassVar[str]
    heading: ClassVar[str]
    column_width: ClassVar[int]
    starts_blank: ClassVar[bool] = False  # its first draft is not an example

    def __init__(self, store: Store, mine: Mine, first_draft: Draft) -> None:
        super().__init__()
        self._store, self._mine = store, mine
        self.draft = self._first_draft = first_draft
        self._mistake = ""
        self._worker = Worker(self._take_verdict, self)
        self._base: Environment | None = None  # the last one that was opened or made here
        self._drafted_on: Environment | None = None  # the base when the draft was last changed
        self._example: Environment | None = None  # made from the first draft, before any edit
        self.key = ""  # of its entry in Mine
        self._authors_description: Callable[[], str] = str
        self._gesture: Hashable = None
        self._gamma = field_control(store, GAMMA)
        self._status = label(role="note", wrap=True)
        self._status.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._problem = label(role="warning", wrap=True)
        self._problem.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._title = label(self.heading, "title", wrap=True)
        self._new = Button("New", self._start_another, "link", tip="This one stays in Mine")
        self._list = Button("Mine…", mine.list_asked.emit, "link", tip="All that you have made")
        mine.changed.connect(self._show_title)

    @property
    def mistake(self) -> str:
        """What is wrong with the draft, once the last change to it has been judged."""
        self._worker.wait(None)
        return self._mistake

    # Each kind of editor provides these.

    def draft_of(self, environment: Environment) -> Draft:
        raise NotImplementedError

    def show_draft(self) -> None:
        raise NotImplementedError

    def judge(self, draft: Draft, title: str) -> Verdict:
        """Runs on a worker thread."""
        raise NotImplementedError

    def packed(self, draft: Draft) -> object:
        """As JSON can hold it."""
        return draft

    def unpacked(self, packed: Any) -> Draft:
        raise NotImplementedError

    def mark(self, verdict: Verdict) -> None:
        """Show in place what was found."""

    def usual_descriptions(self, environment: Environment) -> list[str]:
        """How it would be described if nobody had done so. Runs on a worker thread."""
        remade = self.judge(self.draft_of(environment), "").environment
        return [remade.description] if remade else []

    def lay_out(self, above: Sequence[Item], below: Sequence[Item], focus: QWidget) -> None:
        """`above` and `below` the line that says how the draft stands."""
        self.first_focus = focus
        report = QWidget()
        column(report, self._status, self._problem)
        follow_theme(report, lambda: report.setMinimumHeight(theme.px(_REPORT_HEIGHT)))
        done = Button("Done", self.done.emit, "primary")
        top = row(None, (self._title, 1), self._new, self._list, done)
        card(self, top, *above, report, *below, self._gamma)

    def open(self, key: str = "", *, afresh: bool = False) -> None:
        """Edit the entry with this key; by default the scene's environment, or else a new one.

        `afresh`, a built-in environment is not copied by an editor that starts blank.
        """
        scene = self._store.scene
        present = scene.environment if editor_for(scene.environment) == self.kind else None
        if key:
            self._begin(present if key == scene.mine_key else None, key)
        elif present is None or (afresh and self.starts_blank and present.name):
            self._begin(None, "")
        elif present is not self._base:
            self._begin(present, scene.mine_key)
        elif self._unfinished() is not None:
            self._begin(present, self.key)
        self.show_scene(self._store.scene)

    def drop_stale_edit(self) -> None:
        """An edit that is still being judged must not overwrite a later choice of environment."""
        if self._store.scene.environment is not self._base:
            self._worker.abandon()

    def follow(self) -> bool:
        """The scene's environment has changed. Whether this editor can show it."""
        present = self._store.scene.environment
        self.drop_stale_edit()
        if editor_for(present) != self.kind:
            return False
        if present is not self._base:
            key = self._store.scene.mine_key
            # Undo leaves a draft with a mistake behind, and Redo comes back to it.
            self._begin(present, key, resume=key != self.key or present is self._drafted_on)
        return True

    def show_scene(self, scene: Scene) -> None:
        self._gamma.show_document(scene)

    def change(self, draft: Draft, gesture: Hashable = None) -> None:
        """The user's edit. Those in a row with the same gesture are undone as one."""
        if draft != self.draft:
            self.draft, self._drafted_on = draft, self._base
            self.key = self.key or new_id()
            self._keep_draft(self.packed(draft))
            self._submit(gesture)

    def _start_another(self) -> None:
        self._begin(None, "")
        self.first_focus.setFocus()

    def _begin(self, base: Environment | None, key: str, *, resume: bool = True) -> None:
        self._worker.abandon()
        self._base, self.key = base, key
        self._authors_description = cache(partial(self._description_by_author, base))
        unfinished = self._unfinished() if resume else None
        if unfinished is not None:
            self.draft, self._drafted_on = unfinished, base
        else:
            self.draft = self.draft_of(base) if base else self._first_draft
        self.show_draft()
        self._show_title()
        if base and unfinished is None:
            self._report(Verdict(base))
        else:
            self._submit(None)

    def _unfinished(self) -> Draft | None:
        if (entry := self._mine.entry(self.key)) and entry.draft is not None:
            with suppress(ValueError, TypeError, LookupError):  # it was damaged on disk
                return self.unpacked(entry.draft)
        return None

    def _description_by_author(self, base: Environment | None) -> str:
        """An author's description outlives editing, while a generated one is generated again.

        A file holds either kind and does not say which, so a generated one is known by its opening.
        """
        if base is None or base.name:
            return ""
        openings = tuple(usual.partition(".")[0] for usual in self.usual_descriptions(base))
        return "" if not openings or base.description.startswith(openings) else base.description

    def _name(self) -> str:
        if entry := self._mine.entry(self.key):
            return entry.name
        if (base := self._base) and base is not self._example:
            return self._mine.unused_name(f"{base.title}, edited") if base.name else base.title
        if self.key or self.starts_blank:
            return self._mine.unused_name(f"My {self.kind}")
        return f"Example {self.kind}"

    def _keep_draft(self, packed: object) -> None:
        self._mine.keep_draft(self.key, self.kind, self._name(), packed)

    def _show_title(self) -> None:
        entry = self._mine.entry(self.key)
        self._title.setText(entry.name if entry else self.heading)

    def _submit(self, gesture: Hashable) -> None:
        draft, base, gamma = self.draft, self._base, self._store.scene.gamma
        initial = base.initial if base and not isinstance(base.initial, tuple) else 0.0
        self._gesture = None if gesture is None else (self, gesture)
        title, authors_description = self._name(), self._authors_description

        def job() -> Verdict:
            try:
                verdict = self.judge(draft, title)
            except InputError as error:
                return Verdict(problem=str(error))
            if made := verdict.environment:
                made = with_behaviour_kept(with_policy_kept(made, base), base)
                panels = made.panels if _takes_table(base, made) else (base or made).panels
                if base and isinstance(base.drawing, Arranged) and type(made.drawing) is Drawing:
                    made = replace(made, drawing=base.drawing)
                made = replace(made, description=authors_description() or made.description)
                return Verdict(replace(made, gamma=gamma, initial=initial, panels=panels))
            return verdict

        self._worker.submit(job)
        self._worker.wait(_WAIT_SECONDS)

    def _take_verdict(self, outcome: Future[Verdict]) -> None:
        verdict = outcome.result()
        self._report(verdict)
        if made := verdict.environment:
            scene = replace(_with_edited(self._store.scene, made), mine_key=self.key)
            if self._base is None:  # a new one must not be saved over the last one's file
                scene = replace(scene, origin=None)
                self._example = None if self.key else made
            self._base = made
            self._store.edit(scene, self._gesture)
            if self.key:
                self._keep_draft(None)

    def _report(self, verdict: Verdict) -> None:
        self._mistake = problem = verdict.problem
        complaint = f"{sentence(problem)} The panels show the last valid version."
        show_text(self._problem, complaint if problem else "")
        show_text(self._status, verdict.environment.description if verdict.environment else "")
        self.mark(verdict)


def _takes_table(original: Environment | None, copy: Environment) -> bool:
    """Episodes typed over a built-in example get the table in place of its batch answers."""
    if not (original and original.name) or copy.data is None:
        return False
    return any("inferred" in row for row in original.panels)


def _with_edited(scene: Scene, environment: Environment) -> Scene:
    """The same learners and γ. Given episodes are shown learned to their end."""
    takes_table = _takes_table(scene.environment, environment)
    if editor_for(scene.environment) == editor_for(environment):
        scene = scene.with_environment(environment)
    else:
        fresh = replace(scene.moved_to(environment), gamma=scene.gamma)
        kept = fresh.task == scene.task
        scene = replace(fresh, learners=scene.learners, chosen=scene.chosen) if kept else fresh
    if environment.data is None:
        return scene
    if takes_table:
        scene = replace(scene, panels=scene.overview)
    return replace(scene, horizon=environment.episodes).at(environment.episodes)
