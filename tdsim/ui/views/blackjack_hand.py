"""Not drawn yet."""

from tdsim.ui.views.experience import ExperienceView


class HandView(ExperienceView):
    pass
