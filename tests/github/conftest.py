import pytest

from gh_address_cr.api import App
from harness import write_program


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
        write_program(tmp_path / name, f"#!/bin/sh\n{script}\n")
        user.env["PATH"] = f"{tmp_path}:{user.env['PATH']}"

    return install
