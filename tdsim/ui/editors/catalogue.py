"""The editors, by their kind."""

from collections.abc import Callable
from typing import Any

from tdsim.ui.editors.editor import Editor
from tdsim.ui.editors.episodes import EpisodeEditor
from tdsim.ui.editors.grid import GridEditor
from tdsim.ui.editors.process import ProcessEditor
from tdsim.ui.state.mine import Mine
from tdsim.ui.state.store import Store

EDITORS: dict[str, Callable[[Store, Mine], Editor[Any]]] = {
    editor.kind: editor for editor in (EpisodeEditor, ProcessEditor, GridEditor)
}
