"""The names of the panels, and the usual ways to lay them out."""

Panels = tuple[tuple[str, ...], ...]  # rows, from the top

PANEL_TITLES = {
    "experience": "Experience",
    "update": "This update",
    "values": "Value estimates",
    "error": "RMS error",
    "traces": "Eligibility traces",
    "inferred": "Inferred process",
    "cues": "Traces over time",
    "weights": "Weights of the past",
    "returns": "Returns",
    "equivalence": "Forward against backward",
    "targets": "Targets",
    "map": "Unified map",
    "backup": "Backup diagram",
}

OVERVIEW: Panels = (("experience", "update"), ("values", "error"), ("traces",))
FOR_DATA: Panels = (("experience", "update"), ("values", "inferred"), ("traces",))
FOR_GRIDS: Panels = (("experience", "values"), ("update", "error"))
