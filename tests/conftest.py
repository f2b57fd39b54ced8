import pytest
from hypothesis import settings

from tdsim.engine.compiling.compiler import interpreter_limit
from tdsim.files.places import STATE_VARIABLE
from tdsim.model.errors import InputError
from tdsim.ui.app.system import require_qt

settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_configure():
    try:
        require_qt(display=False)
    except InputError as error:
        raise pytest.UsageError(error) from error


@pytest.fixture(autouse=True)
def private_state(tmp_path_factory, monkeypatch):
    """Tests never read or write the user's own preferences."""
    monkeypatch.setenv(STATE_VARIABLE, str(tmp_path_factory.mktemp("state")))


@pytest.fixture(params=["interpreted", "compiled"])
def both_ways(request):
    with interpreter_limit(float("inf") if request.param == "interpreted" else -1):
        yield
