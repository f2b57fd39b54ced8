"""Not drawn yet."""

from tdsim.ui.views.experience import ExperienceView


class RoadView(ExperienceView):
    pass
