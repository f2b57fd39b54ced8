import pytest
from hypothesis import settings

from tdsim.engine.compiler import interpreter_limit

settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(params=["interpreted", "compiled"])
def both_ways(request):
    with interpreter_limit(float("inf") if request.param == "interpreted" else -1):
        yield
