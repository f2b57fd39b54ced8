"""Where tdsim finds what it ships, and keeps what it remembers."""

import os
from pathlib import Path

import platformdirs
import tdsim_docs
import tdsim_resources

STATE_VARIABLE = "TDSIM_STATE_DIR"


def resource(*parts: str) -> Path:
    return Path(tdsim_resources.__file__).parent.joinpath(*parts)


def manual_page(name: str) -> Path:
    return Path(tdsim_docs.__file__).with_name(name)


def state_directory() -> Path:
    """It may not exist yet, and may be read-only."""
    return Path(os.environ.get(STATE_VARIABLE) or platformdirs.user_state_dir("tdsim"))
