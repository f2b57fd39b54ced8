"""Checks that Qt can start. Qt itself aborts, and blames one library whichever is missing."""

import ctypes
import os
import sys
from collections.abc import Mapping
from importlib import import_module

from tdsim.model.errors import InputError

# Each library with its package on Debian and Ubuntu, and on Fedora.
_ALWAYS = {
    "libEGL.so.1": ("libegl1", "libglvnd-egl"),
    "libGL.so.1": ("libgl1", "libglvnd-glx"),
    "libxkbcommon.so.0": ("libxkbcommon0", "libxkbcommon"),
    "libfontconfig.so.1": ("libfontconfig1", "fontconfig"),
    "libdbus-1.so.3": ("libdbus-1-3", "dbus-libs"),
    "libglib-2.0.so.0": ("libglib2.0-0", "glib2"),
}
_FOR_X11 = {
    "libX11-xcb.so.1": ("libx11-xcb1", "libX11-xcb"),
    "libxcb-cursor.so.0": ("libxcb-cursor0", "xcb-util-cursor"),
    "libxcb-icccm.so.4": ("libxcb-icccm4", "xcb-util-wm"),
    "libxcb-image.so.0": ("libxcb-image0", "xcb-util-image"),
    "libxcb-keysyms.so.1": ("libxcb-keysyms1", "xcb-util-keysyms"),
    "libxcb-randr.so.0": ("libxcb-randr0", "libxcb"),
    "libxcb-render-util.so.0": ("libxcb-render-util0", "xcb-util-renderutil"),
    "libxcb-shape.so.0": ("libxcb-shape0", "libxcb"),
    "libxcb-sync.so.1": ("libxcb-sync1", "libxcb"),
    "libxcb-xfixes.so.0": ("libxcb-xfixes0", "libxcb"),
    "libxkbcommon-x11.so.0": ("libxkbcommon-x11-0", "libxkbcommon-x11"),
}
_WITHOUT_DISPLAY = "'tdsim run' and 'tdsim render' work without one"


def require_qt(*, display: bool) -> None:
    """Raise an error that says what is missing. Without `display`, Qt will draw off screen."""
    if not display:
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    if sys.platform != "linux":
        return
    platform = os.environ.get("QT_QPA_PLATFORM", "")
    if not (platform or os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        raise InputError(
            "there is no display: neither DISPLAY nor WAYLAND_DISPLAY is set. "
            f"Start tdsim from a desktop, or log in with 'ssh -X'; {_WITHOUT_DISPLAY}"
        )
    uses_x11 = platform == "xcb" or not (platform or os.environ.get("WAYLAND_DISPLAY"))
    _require_libraries(_ALWAYS | _FOR_X11 if uses_x11 else _ALWAYS)
    if uses_x11 and not _x11_answers():
        raise InputError(
            f"the display {os.environ.get('DISPLAY', '')!r} named by DISPLAY does not answer. "
            f"Start tdsim from a desktop, or log in with 'ssh -X'; {_WITHOUT_DISPLAY}"
        )
    try:
        import_module("PySide6.QtWidgets")
    except ImportError as error:
        raise InputError(f"Qt cannot be loaded: {error}") from error


def _require_libraries(libraries: Mapping[str, tuple[str, str]]) -> None:
    if missing := [name for name in libraries if not _loads(name)]:
        debian, fedora = (" ".join(dict.fromkeys(libraries[n][i] for n in missing)) for i in (0, 1))
        raise InputError(
            f"Qt needs system libraries that are missing: {', '.join(missing)}\n"
            f"  Debian, Ubuntu:  sudo apt-get install {debian}\n"
            f"  Fedora:          sudo dnf install {fedora}"
        )


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def _x11_answers() -> bool:
    xcb = ctypes.CDLL("libxcb.so.1")
    xcb.xcb_connect.restype = ctypes.c_void_p
    # Left open: an X server may reset when its last client leaves, just as Qt connects.
    connection = ctypes.c_void_p(xcb.xcb_connect(None, None))
    return not xcb.xcb_connection_has_error(connection)
