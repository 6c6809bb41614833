import pytest

from gh_address_cr.api import App
from gh_address_cr.cli.kit import Invocation
from gh_address_cr.cli.root import run
from harness import FILE, GitLabUser, source
from standins.gitlab import GitLabTwin


@pytest.fixture
def twin():
    with GitLabTwin() as running:
        yield running


@pytest.fixture
def mr(twin):
    return twin.add_project("acme/tools/widgets").add_merge_request({FILE: source()})


@pytest.fixture
def user(twin, mr):
    return GitLabUser(twin, mr)


@pytest.fixture
def provider(user):
    """The provider as the user's next command would have it."""
    return lambda: App(env=user.env, cwd=user.cwd).provider("gitlab")


@pytest.fixture
def read(user, provider):
    return lambda **options: provider().read(provider().parse(user.target), **options)


@pytest.fixture
def command(user, capsys, monkeypatch):
    """Runs a command line in this process and with no pauses, and gives its exit code."""
    monkeypatch.setattr("time.sleep", lambda seconds: None)

    def command(*argv):
        exit_code = run(list(argv), Invocation(App(env=user.env, cwd=user.cwd)))
        assert "SYSTEM_ERROR" not in capsys.readouterr().out
        return exit_code

    return command
