"""Fetches one commit with git. A forge's tarball would leave out whatever the commit's own attributes say."""

import tempfile
from base64 import b64encode
from pathlib import Path

from gh_address_cr.support.git import Checkout
from gh_address_cr.support.text import keep_secret

_SILENCE_SECONDS = 60


def export_commit(url: str, login: str, certificates: str | None, commit: str, folder: Path) -> None:
    """*login* is `USER:TOKEN`. It goes to *url* alone, and is neither stored nor put on a command line."""
    keep_secret(credentials := b64encode(login.encode()).decode())
    settings = {
        f"http.{url}.extraHeader": f"Authorization: Basic {credentials}",
        "http.followRedirects": "false",
        "http.lowSpeedLimit": "1",
        "http.lowSpeedTime": str(_SILENCE_SECONDS),
        "credential.helper": "",
    }
    env = {"GIT_SSL_CAINFO": certificates} if certificates else {}
    with tempfile.TemporaryDirectory() as scratch:
        clone = Checkout(Path(scratch))
        clone.run("init", "--quiet", "--template=")
        flags = ("--quiet", "--depth=1", "--no-tags", "--no-auto-gc", "--end-of-options")
        clone.run("fetch", *flags, url, commit, env=env, config=settings)
        clone.export("FETCH_HEAD", folder)
