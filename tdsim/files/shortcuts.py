"""Makes tdsim and its file type known to the user's desktop, on Linux and macOS."""

import io
import plistlib
import re
import shlex
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import platformdirs
from PIL import Image

from tdsim.files.places import resource
from tdsim.model.errors import InputError

_DESKTOP_ENTRY = """\
[Desktop Entry]
Type=Application
Name=tdsim
Comment=See Monte-Carlo and temporal-difference learning
Exec={command} %f
Icon=tdsim
Categories=Education;Math;
MimeType=application/x-tdsim;
StartupWMClass=tdsim
"""
_MIME_TYPE = """\
<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-tdsim">
    <comment>tdsim file</comment>
    <sub-class-of type="text/plain"/>
    <icon name="tdsim"/>
    <glob pattern="*.tdsim"/>
  </mime-type>
</mime-info>
"""
_BUNDLE = {
    "CFBundleName": "tdsim",
    "CFBundleIdentifier": "local.tdsim",
    "CFBundlePackageType": "APPL",
    "CFBundleExecutable": "tdsim",
    "CFBundleIconFile": "tdsim.icns",
    "NSHighResolutionCapable": True,
    "CFBundleDocumentTypes": [
        {
            "CFBundleTypeName": "tdsim file",
            "CFBundleTypeExtensions": ["tdsim"],
            "CFBundleTypeRole": "Editor",
            "LSHandlerRank": "Owner",
        },
        {
            "CFBundleTypeName": "Table",
            "LSItemContentTypes": ["public.plain-text", "public.spreadsheet"],
            "CFBundleTypeRole": "Viewer",
            "LSHandlerRank": "Alternate",
        },
    ],
}


def add_shortcut() -> list[Path]:
    """It starts the Python that is running now. Returns the files that were written."""
    files = _files()
    with _changing_the_desktop():
        for path, content in files.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
            if content.startswith(b"#!"):
                path.chmod(0o755)
    return list(files)


def remove_shortcut() -> list[Path]:
    """Returns the files that were there."""
    present = [path for path in _files() if path.exists()]
    if present:
        with _changing_the_desktop():
            for path in present:
                path.unlink()
            if sys.platform == "darwin":
                shutil.rmtree(_bundle())
    return present


def _files() -> dict[Path, bytes]:
    if sys.platform == "win32":
        raise InputError("on Windows, the installer makes the shortcut (see docs/install.md)")
    command = [sys.executable, "-P", "-m", "tdsim.cli.app"]
    return _mac_files(command) if sys.platform == "darwin" else _linux_files(command)


def _linux_files(command: list[str]) -> dict[Path, bytes]:
    data = platformdirs.user_data_path()
    entry = _DESKTOP_ENTRY.format(command=" ".join(map(_quoted_for_exec, command)))
    return {
        data / "applications/tdsim.desktop": entry.encode(),
        data / "mime/packages/tdsim.xml": _MIME_TYPE.encode(),
        data / "icons/hicolor/256x256/apps/tdsim.png": resource("icon.png").read_bytes(),
    }


def _quoted_for_exec(word: str) -> str:
    """The desktop entry's rules: first a command line's escapes, then those of any value."""
    if not re.fullmatch(r"[\w./-]+", word):
        word = '"' + re.sub(r'["`$\\]', r"\\\g<0>", word) + '"'
    return word.replace("\\", "\\\\").replace("%", "%%")


def _bundle() -> Path:
    return Path.home() / "Applications" / "tdsim.app"


def _mac_files(command: list[str]) -> dict[Path, bytes]:
    contents, icon = _bundle() / "Contents", io.BytesIO()
    with Image.open(resource("icon.png")) as image:
        image.save(icon, "ICNS")
    return {
        contents / "Info.plist": plistlib.dumps(_BUNDLE),
        contents / "MacOS/tdsim": f'#!/bin/sh\nexec {shlex.join(command)} "$@"\n'.encode(),
        contents / "Resources/tdsim.icns": icon.getvalue(),
    }


@contextmanager
def _changing_the_desktop() -> Iterator[None]:
    """Afterwards a Linux desktop's indexes are refreshed, where it has the tools for them."""
    try:
        yield
    except OSError as error:
        raise InputError(f"{error.filename} cannot be changed: {error.strerror}") from error
    indexes = {"update-mime-database": "mime", "update-desktop-database": "applications"}
    for tool, folder in indexes.items():
        if sys.platform == "linux" and shutil.which(tool):
            subprocess.run([tool, platformdirs.user_data_path() / folder], capture_output=True)
