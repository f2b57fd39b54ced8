"""Not drawn yet."""

from tdsim.ui.views.values import ValuesView


class EquivalenceView(ValuesView):
    pass
