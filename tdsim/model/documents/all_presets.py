"""Every experiment that Study offers."""

from tdsim.model.documents.beyond_table_presets import beyond_table_presets
from tdsim.model.documents.presets import PRESETS, Preset, control_presets
from tdsim.model.documents.study import Study


def all_presets() -> dict[str, Preset]:
    return PRESETS | control_presets() | beyond_table_presets()


def preset_of(study: Study) -> str | None:
    """The preset whose experiment this is, on any seed and however it is drawn."""
    alike = (
        name for name, each in all_presets().items() if each.study.experiment == study.experiment
    )
    return next(alike, None)
