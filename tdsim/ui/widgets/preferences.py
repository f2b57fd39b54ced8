"""What tdsim remembers between launches. If it cannot be kept, tdsim works all the same."""

from PySide6.QtCore import QSettings

from tdsim.files.places import state_directory


def preferences() -> QSettings:
    """Qt writes the file atomically and merges the changes of copies that run at once."""
    return QSettings(str(state_directory() / "preferences.ini"), QSettings.Format.IniFormat)
