"""Where tdsim finds what it ships, and keeps what it remembers."""

import os
from importlib.resources import files
from pathlib import Path

import platformdirs

STATE_VARIABLE = "TDSIM_STATE_DIR"


def resource(*parts: str) -> Path:
    return Path(str(files("tdsim_resources"))).joinpath(*parts)


def state_directory() -> Path:
    """It may not exist yet, and may be read-only: nothing kept there is essential."""
    return Path(os.environ.get(STATE_VARIABLE) or platformdirs.user_state_dir("tdsim"))
