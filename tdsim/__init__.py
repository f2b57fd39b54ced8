"""Monte-Carlo and temporal-difference learning, made visible."""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tdsim.api import *  # noqa: F403
else:

    def __getattr__(name: str) -> object:
        """The names of `tdsim.api`, which is imported on first use to keep the launch quick."""
        if not find_spec(f"tdsim.{name}"):  # `from tdsim import cli` asks here first
            api = import_module("tdsim.api")
            if name == "__all__" or name in api.__all__:
                return getattr(api, name)
        raise AttributeError(f"module 'tdsim' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __getattr__("__all__")
