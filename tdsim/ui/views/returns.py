"""Not drawn yet."""

from tdsim.ui.views.values import ValuesView


class ReturnsView(ValuesView):
    pass
