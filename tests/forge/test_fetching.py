import socket

import pytest

from gh_address_cr.api import Failure
from gh_address_cr.forge import fetching
from gh_address_cr.support import git


@pytest.mark.parametrize(
    ("module", "limit", "words"), [(fetching, "_SILENCE_SECONDS", "too slow"), (git, "SECONDS", "3 s")]
)
def test_a_fetch_from_a_silent_forge_ends(monkeypatch, tmp_path, module, limit, words):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(module, limit, 3)
    with socket.create_server(("127.0.0.1", 0)) as silent, pytest.raises(Failure, match=words):
        url = f"http://127.0.0.1:{silent.getsockname()[1]}/acme/widgets.git"
        fetching.export_commit(url, "user:a-test-token", None, "0" * 40, tmp_path)
