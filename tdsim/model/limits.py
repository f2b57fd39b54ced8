"""The stated limits. Input that exceeds one is refused at once."""

from tdsim.model.errors import LimitError

MAX_STATES = 2_000
MAX_ACTIONS = 64  # in a state
MAX_PAIRS = 20_000
MAX_FEATURES = 2_000  # in control, all the actions' copies together
MAX_STEPS = 20_000_000
MAX_EPISODES = 5_000_000  # in a run; short episodes cost more memory than their steps
MAX_LEARNERS = 4
MAX_FILE_BYTES = 100_000_000


def check_state_count(count: int) -> None:
    if count > MAX_STATES:
        raise LimitError(f"there are {count:,} states, and the limit is {MAX_STATES:,}")


def check_feature_count(count: int) -> None:
    if count > MAX_FEATURES:
        raise LimitError(f"there are {count:,} features, and the limit is {MAX_FEATURES:,}")
