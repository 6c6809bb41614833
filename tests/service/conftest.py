import os
import shutil

import pytest

from operator_kit import Operator
from standins.postgres import Postgres, find_programs


def need(found, what):
    if not found:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"{what} is not installed.")


@pytest.fixture
def operator(twin, model, tmp_path):
    return Operator(tmp_path, twin.env() | model.env() | {"GH_ADDRESS_CR_STATE_DIR": str(tmp_path / "state")})


@pytest.fixture
def bubblewrap(operator):
    need(shutil.which("bwrap"), "bubblewrap")
    operator.defaults["sandbox"] = "bubblewrap"


@pytest.fixture(scope="session")
def postgres():
    need(find_programs(), "PostgreSQL")
    with Postgres() as server:
        yield server
