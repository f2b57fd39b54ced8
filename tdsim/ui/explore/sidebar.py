"""Explore's column of cards, or the editor that stands in for them."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from tdsim.model.documents.scene import Position, Scene
from tdsim.model.limits import MAX_LEARNERS
from tdsim.model.processes.environment import Environment
from tdsim.ui.controls.editor_kinds import TABLES, editor_for
from tdsim.ui.controls.environment_card import EnvironmentCard, move_to
from tdsim.ui.controls.learner_card import LearnerCard, add_learner
from tdsim.ui.editors.editor import Editor
from tdsim.ui.editors.episodes import EpisodeEditor
from tdsim.ui.editors.grid import GridEditor
from tdsim.ui.editors.opener import Opener
from tdsim.ui.editors.process import ProcessEditor
from tdsim.ui.state.jobs import Worker
from tdsim.ui.state.mine import Mine
from tdsim.ui.state.store import Store
from tdsim.ui.theme import theme
from tdsim.ui.widgets.basics import Button
from tdsim.ui.widgets.dialogs import ask_file
from tdsim.ui.widgets.layout import STRETCH, KeyedColumn, column
from tdsim.ui.widgets.side_column import SideColumn

EDITORS: dict[str, Callable[[Store, Mine], Editor[Any]]] = {
    editor.kind: editor for editor in (EpisodeEditor, ProcessEditor, GridEditor)
}


class Sidebar(SideColumn):
    """Each editor is made when it is first opened."""

    said = Signal(str)

    def __init__(self, store: Store, mine: Mine) -> None:
        add = Button("+  Add learner", lambda: add_learner(store), name="Add learner")
        super().__init__(theme.SIDEBAR, add)
        self._store, self._mine = store, mine
        self._shown: Scene | None = None
        self._editors: dict[str, Editor[Any]] = {}
        self._editor: Editor[Any] | None = None  # the one on show
        self._opener = Opener()
        self._opener.hide()
        self._opener.opened.connect(self._take_opened)
        self._opener.failed.connect(self.said)
        self.environment = EnvironmentCard(store, mine)
        self.environment.asked.connect(self.bring)
        self.environment.edit_asked.connect(self._edit_current)
        self.follow_more(self.environment)
        self._learners = KeyedColumn(partial(LearnerCard, store), theme.GAP)
        self._cards = QWidget()
        column(self._cards, self.environment, self._learners.layout, STRETCH, gap=theme.GAP)
        self._column = column(self.content, self._opener, (self._cards, 1), gap=theme.GAP)
        store.changed.connect(self._show_scene)
        self._show_scene()

    @property
    def mistake(self) -> str:
        """What is wrong with the draft in the open editor, if anything."""
        return self._editor.mistake if self._editor else ""

    @property
    def editing(self) -> str:
        """The key of the entry of Mine that is in the open editor, if any."""
        return self._editor.key if self._editor else ""

    def bring(self, source: str) -> None:
        """Bring an environment from a "file", from "gym", or from a kind of editor."""
        if source == "file":
            ask_file(self, "Open episodes or a process", TABLES, self.open_file)
        elif source == "gym":
            self.verticalScrollBar().setValue(0)
            self._opener.choose_gym(self._store.scene.seed)
        else:
            self.edit(source, afresh=True)

    def edit(self, kind: str, key: str = "", *, afresh: bool = False) -> None:
        """With a key, go on with an entry of Mine that has a mistake in it."""
        self._opener.cancel()
        editor = self._editors.get(kind) or self._make_editor(kind)
        self._show_editor(editor)
        editor.open(key, afresh=afresh)
        editor.first_focus.setFocus()

    def open_file(self, path: Path) -> None:
        """Open episodes or a process. The scene changes only if that succeeds."""
        self.verticalScrollBar().setValue(0)
        self._opener.open_file(path)

    def finish(self) -> None:
        """Wait until whatever is being read or checked has reached the store."""
        for worker in self.findChildren(Worker):
            worker.wait(None)

    def _edit_current(self) -> None:
        if kind := editor_for(self._store.scene.environment):
            self.edit(kind)

    def _make_editor(self, kind: str) -> Editor[Any]:
        self._editors[kind] = editor = EDITORS[kind](self._store, self._mine)
        editor.done.connect(lambda: self._show_editor(None))
        self._column.addWidget(editor, 1)
        return editor

    def _show_editor(self, editor: Editor[Any] | None) -> None:
        self._editor = editor
        self._store.end_gesture()
        if any(
            each.isAncestorOf(self.window().focusWidget() or self)
            for each in self._editors.values()
        ):
            self.window().setFocus()  # or it would fall to a control that takes the arrow keys
        for each in self._editors.values():
            each.setVisible(each is editor)
        self._cards.setVisible(editor is None)
        self.set_width(editor.column_width if editor else theme.SIDEBAR)
        self._show_add_button()

    def _show_add_button(self) -> None:
        self.show_footer(not self._editor and len(self._store.scene.learners) < MAX_LEARNERS)

    def _take_opened(self, environment: Environment) -> None:
        self._show_editor(None)
        move_to(self._store, environment)
        self.said.emit(f"{environment.title}: {environment.description}")

    def _follow_environment(self) -> None:
        self._opener.withdraw_offer()
        for editor in self._editors.values():
            if editor is not self._editor:
                editor.drop_stale_edit()
            elif not editor.follow():
                self._show_editor(None)

    def _show_scene(self) -> None:
        scene = self._store.scene
        settings = replace(scene, position=Position(), horizon=0)
        if settings == self._shown:
            return  # as on every frame of playback
        moved = self._shown is None or self._shown.environment is not scene.environment
        self._shown = settings
        if moved:
            self._follow_environment()
        if self._editor:
            self._editor.show_scene(scene)
        self.environment.show_scene(scene)
        old_cards = list(self._learners.widgets.values())
        for card in self._learners.widgets_for(scene.learners):
            card.show_scene(scene)
            if card not in old_cards:
                self.follow_more(card)
                if not moved:
                    self.bring_into_view(card)
        self._show_add_button()
