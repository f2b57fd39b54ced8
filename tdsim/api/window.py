"""Opens the window from a program or a notebook."""

import os
import subprocess
import sys

from tdsim.engine.study.result import Result
from tdsim.files.document_io import SUFFIX, write_document
from tdsim.files.places import state_directory
from tdsim.files.writing import make_folder
from tdsim.model.documents.scene import Scene
from tdsim.model.errors import InputError
from tdsim.model.processes.environment import Environment

_DISPLAYS = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")


def show(thing: Environment | Result) -> "subprocess.Popen[bytes]":
    """Open the window in a process of its own, and return at once. A result shows its first run."""
    scene = Scene.of(thing) if isinstance(thing, Environment) else getattr(thing, "scene", None)
    if scene is None:
        raise InputError("show takes an environment, or the result of run, curves or sweep")
    if sys.platform == "linux" and not any(map(os.environ.get, _DISPLAYS)):
        raise InputError("there is no display here, as on a notebook server, to open a window on")
    # Not a temporary file, since the window's Save goes back to it.
    path = state_directory() / "from-python" / f"scene-{os.urandom(4).hex()}{SUFFIX}"
    make_folder(path.parent)
    write_document(scene, path)
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "tdsim.cli.app", str(path)],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        start_new_session=True,  # interrupting the notebook must not close the window
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )
