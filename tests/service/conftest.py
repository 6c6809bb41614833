import shutil

import pytest

from operator_kit import Operator, need
from standins.postgres import Postgres, find_programs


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
