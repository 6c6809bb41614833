import sqlite3
import subprocess
import sys
from pathlib import Path

import pytest
import tomlkit
from hypothesis import given
from hypothesis import strategies as st

from gh_address_cr.api import Failure
from gh_address_cr_service.config_file import parse_config

PATH = Path("/etc/reviews/service.toml")
REPOSITORY = '[[repository]]\nname = "acme/widgets"\n'
LANE = f'{REPOSITORY}[[repository.lane]]\nname = "payments"\nreviewers = ["maintainer"]\n'


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("pol_seconds = 1", "pol_seconds: there is no such key here. Try: poll_seconds."),
        (f"{REPOSITORY}poll_seconds = 1", "goes above the first [table]"),
        ("poll_seconds = nan", "poll_seconds: it must be a number above 0"),
        ("poll_seconds = '60'", "with no quotes"),
        ("concurrency = true", "concurrency: it must be a whole number"),
        ("sandbox = 'jail'", "sandbox: it must be one of bubblewrap, docker, none"),
        ("[[repository]]\nname = 'https://me:pw@github.com/a/b'\nadapter = ['true']", "must hold no credentials"),
        ("[github]\napp_id = 1", "github: an App needs both"),
        ("[repository]\nname = 'a/b'", "under [[repository]]"),
        (REPOSITORY, "repository[0]: a repository needs `models`, an `adapter` or"),
        (f"{REPOSITORY}adapter = 'ruff check'", "repository[0].adapter: it must be a list of words"),
        (f"{REPOSITORY}models = ['gpt']", "repository[0].models[0]: 'gpt' names no model"),
        (LANE, "repository[0].lane[0]: a lane needs at least one rule"),
        (f"{LANE}path = ['a']", "repository[0].lane[0].path: there is no such key"),
        ("[reviewer.bob]\nnotify_url = 'file:///x'", "reviewer.bob.notify_url: it must be a URL"),
        ("database_url = 'mysql://localhost/x'", "must start with postgresql://"),
        ("a = [", "not valid TOML"),
    ],
)
def test_a_fault_names_its_place(text, words):
    with pytest.raises(Failure) as raised:
        parse_config(text, PATH)
    assert words in raised.value.message and raised.value.message.startswith(str(PATH))


def test_every_fault_is_listed_with_its_key():
    text = (
        f"concurrency = 0\n[provider]\nforge = 1\n{LANE}paths = ['a', 2]\nmatch = 'most'\n[[repository]]\nsync = true"
    )
    with pytest.raises(Failure) as raised:
        parse_config(text, PATH)
    assert {each["key"]: each["reason"] for each in raised.value.details["problems"]} == {
        "concurrency": "it must be a whole number from 1 to 1,000,000,000",
        "provider.forge": "it must be a table",
        "repository[0].lane[0].match": "it must be one of any, all",
        "repository[0].lane[0].paths[1]": "it must be text in quotes",
        "repository[1].name": "it is missing",
    }


KEYS = "github tasks repository lane reviewer name models adapter token_file app_id sandbox database_url title command"
VALUES = st.recursive(
    st.one_of(st.booleans(), st.integers(-1, 2**40), st.floats(), st.text("a/~[:\0", max_size=4)),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(KEYS.split()), inner, max_size=3),
)


@given(st.dictionaries(st.sampled_from(KEYS.split()), VALUES, max_size=2))
def test_any_document_is_read_or_refused(document):
    try:
        assert parse_config(tomlkit.dumps(document), PATH).poll_seconds == 60
    except Failure as failure:
        assert failure.code == "INVALID_CONFIG"


def test_relative_paths_are_taken_from_the_config(tmp_path):
    (tmp_path / "ruff.toml").touch()
    text = f"[github]\ntoken_file = 'keys\\token'\n{REPOSITORY}adapter = ['bin/ruff', '--config=ruff.toml', '.', 'src']"
    config = parse_config(text, tmp_path / "service.toml")
    assert config.github.token_file == tmp_path / "keys/token"
    assert config.repositories[0].adapter == (f"{tmp_path}/bin/ruff", f"--config={tmp_path}/ruff.toml", ".", "src")


def test_an_empty_list_in_a_windows_file_is_fine(operator):
    operator.config.write_bytes(b'\xef\xbb\xbfsandbox = "None"\r\n\r\nrepository = []\r\n')
    assert operator.once().stdout == ""
    assert operator.run("watch", "status").stdout == "No repository is configured.\n"


@pytest.mark.parametrize(("names", "words"), [(["widgets"], "names no repository"), (["a/b", "A/B"], "listed twice")])
def test_a_repositorys_name_is_checked(operator, names, words):
    operator.configure(*({"name": name, "adapter": ["true"]} for name in names))
    assert words in operator.run("watch", "--once", "--json").fails(2, "INVALID_CONFIG").json["next_action"]


def test_a_database_that_is_newer_or_damaged_is_explained(operator):
    operator.status()
    file = operator.cwd / "state/service/service.sqlite"
    with sqlite3.connect(file) as connection:
        connection.execute("UPDATE service_version SET version = 99")
    connection.close()
    operator.run("task list", "--json").fails(5, "DATABASE_TOO_NEW")
    file.write_bytes(b"not a database" * 100)
    operator.run("task list", "--json").fails(5, "DATABASE_UNAVAILABLE")


def test_without_the_extra_the_commands_are_listed_and_say_what_to_install(operator):
    def run(*words):
        code = "import sys; sys.modules.update(dbos=None, sqlalchemy=None); import gh_address_cr.__main__"
        return subprocess.run([sys.executable, "-c", code, *words], env=operator.env, capture_output=True, text=True)

    assert "Review pull requests as they open" in run("--help").stdout
    for words in (["watch"], ["watch", "status"], ["task", "list"]):
        [line] = (done := run(*words)).stderr.splitlines()
        assert done.returncode == 5 and "pip install '.[service]'" in line
