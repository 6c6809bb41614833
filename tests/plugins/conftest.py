import os
from functools import partial

import pytest

from harness import Terminal, install_plugin


@pytest.fixture
def site(tmp_path):
    """A folder of installed packages, apart from the environment's."""
    (folder := tmp_path / "site").mkdir()
    return folder


@pytest.fixture
def developer(tmp_path, site):
    """A shell in an empty folder, whose pip installs into `site` and needs no index."""
    (tmp_path / "work").mkdir()
    pip = {"PIP_TARGET": str(site), "PIP_NO_INDEX": "1", "PIP_NO_DEPS": "1", "PIP_CONFIG_FILE": os.devnull}
    # pip reads this one backwards: 0 turns the isolation off.
    return Terminal(tmp_path / "work", tmp_path, {"PYTHONPATH": str(site), "PIP_NO_BUILD_ISOLATION": "0", **pip})


@pytest.fixture
def install(site):
    return partial(install_plugin, site)
