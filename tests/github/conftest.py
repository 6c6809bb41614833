import pytest

from gh_address_cr.api import App


@pytest.fixture
def open_provider(user):
    """The provider as the user's next command would have it."""
    return lambda: App(env=user.env, cwd=user.cwd).provider("github")


@pytest.fixture
def read(user, open_provider):
    def read(**options):
        provider = open_provider()
        return provider.read(provider.parse(user.target), **options)

    return read


@pytest.fixture
def install(user, tmp_path):
    """Put a shell script on the user's PATH."""

    def install(name, script):
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n", encoding="utf-8")
        (tmp_path / name).chmod(0o755)
        user.env["PATH"] = f"{tmp_path}:{user.env['PATH']}"

    return install
