"""The usual ways to lay panels out. The panels themselves are declared in `ui/panels`."""

Panels = tuple[tuple[str, ...], ...]  # rows, from the top

OVERVIEW: Panels = (("experience", "update"), ("values", "error"), ("traces",))
FOR_DATA: Panels = (("experience", "update"), ("values", "inferred"), ("traces",))
FOR_OWN_DATA: Panels = (("experience", "update"), ("table", "values"))
FOR_GRIDS: Panels = (("experience", "values"), ("update", "error"))
FOR_FEATURES: Panels = (("experience", "update"), ("values", "error"))
FOR_DIVERGENCE: Panels = (("experience", "update"), ("weight-history", "error"))

FOR_RATIOS: Panels = (("experience", "update"), ("ratios", "values"))
FOR_ONE_STATE: Panels = (("experience", "update"), ("ratios", "estimate"))
FOR_PAINTING_BEHAVIOUR: Panels = (("behaviour", "values"), ("experience", "ratios"))

FOR_CONTROL: Panels = (("worlds",), ("episode-return", "update"))
FOR_CARD_CONTROL: Panels = (("worlds",), ("optimal-actions", "update"))
FOR_DATA_CONTROL: Panels = (("worlds", "update"), ("table",))
