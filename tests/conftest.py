import signal

import pytest
from hypothesis import HealthCheck, settings

from harness import FILE, User, source
from standins.github import GitHubTwin
from standins.model import ModelServer

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=50, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
# A suite that was started in the background ignores Ctrl-C, and so would the commands that the tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture
def twin():
    with GitHubTwin() as running:
        yield running


@pytest.fixture
def user(twin):
    return User(twin, twin.add_repo().add_pull({FILE: source()}))


@pytest.fixture
def repo(twin):
    return twin.add_repo()


@pytest.fixture
def model():
    with ModelServer() as running:
        yield running
