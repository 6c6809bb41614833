import os
import signal
import sys
from contextlib import closing

import pytest
from hypothesis import HealthCheck, settings

from harness import FILE, Terminal, User, source
from standins.github import GitHubTwin
from standins.model import ModelServer
from tool_output import Project
from warm_start import WarmPythons

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=50, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
# A suite that was started in the background ignores Ctrl-C, and so would the commands that the tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_xdist_auto_num_workers():
    """More than the cores, since many tests sit out a forge's pace or a service's polls."""
    return os.process_cpu_count() + 2


@pytest.fixture(scope="session", autouse=True)
def warm_start():
    """Only Linux forks safely. With `GH_ADDRESS_CR`, every run starts that program anew."""
    if sys.platform != "linux" or os.environ.get("GH_ADDRESS_CR"):
        yield
        return
    with closing(WarmPythons()) as Terminal.warm_pythons:
        yield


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


@pytest.fixture
def project(tmp_path):
    (tmp_path / "project").mkdir()
    return Project(tmp_path / "project")
