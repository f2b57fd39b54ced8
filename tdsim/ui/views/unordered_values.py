"""Not drawn yet."""

from tdsim.ui.views.values import ValuesView


class UnorderedValuesView(ValuesView):
    pass
