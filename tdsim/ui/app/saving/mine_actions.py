"""Ties the Mine list to the window: keeps Explore's work, shows entries, and guards Quit."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject

from tdsim.model.documents.scene import Scene
from tdsim.ui.app.header import Tab
from tdsim.ui.app.saving.mine_dialog import MineDialog
from tdsim.ui.controls.editor_kinds import kind_of
from tdsim.ui.widgets.dialogs import ask, tell
from tdsim.ui.widgets.typing import finish_typing

if TYPE_CHECKING:
    from tdsim.ui.app.window import Window


class MineActions(QObject):
    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self._window, self._mine, self._store = window, window.mine, window.explore.store
        self._quit_anyway = False
        self._store.changed.connect(self._keep_scene)
        self._mine.opened.connect(self.show_entry)
        self._mine.renamed.connect(self._show_new_name)
        self._mine.list_asked.connect(lambda: MineDialog(self._mine, window).open())
        self._mine.not_opened.connect(lambda why: tell(window, "It could not be opened", why))
        self._mine.not_written.connect(
            lambda why: window.toast.say(
                f"Your work is not being kept: {why}. Use Save in the File menu."
            )
        )

    def show_entry(self, key: str) -> None:
        document = self._mine.document(key)
        if isinstance(document, Scene):
            document = document.with_own_code_of(self._store.scene)
        if document:
            self._window.show_document(document)
        if (entry := self._mine.entry(key)) and entry.draft is not None:
            self._window.show_tab(Tab.EXPLORE)
            self._window.explore.sidebar.edit(entry.kind, key)

    def may_close(self) -> bool:
        """If closing would lose work, the user is asked, and the window stays for now."""

        def quit_anyway() -> None:
            self._quit_anyway = True
            self._window.close()

        finish_typing(self._window)
        if self._quit_anyway or self._mine.flush():
            return True
        message = f"{self._mine.problem}.\n\nTo keep it, cancel and use Save in the File menu."
        ask(self._window, "Your work could not be kept", message, {"Quit anyway": quit_anyway})
        return False

    def _keep_scene(self) -> None:
        if (scene := self._store.scene).mine_key:
            made = scene.environment
            self._mine.keep(scene, kind_of(made), made.title, made.description)

    def _show_new_name(self, key: str) -> None:
        entry, renamed = self._mine.entry(key), self._mine.document(key)
        drafting = entry and entry.draft is not None  # its editor must not be disturbed
        if isinstance(renamed, Scene) and self._store.scene.mine_key == key and not drafting:
            self._store.show(renamed)
