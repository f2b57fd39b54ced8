"""Not drawn yet."""

from tdsim.ui.views.values import ValuesView


class BlackjackValuesView(ValuesView):
    pass
