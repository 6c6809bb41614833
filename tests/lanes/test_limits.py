import html
import re

import pytest
import tomlkit

from gh_address_cr.api import Failure
from gh_address_cr_service.service import Service
from gh_address_cr_service.web.limits import check_limits

SERVER = {"model_base_url": "http://127.0.0.1:1/v1"}
LANE = {"name": "all", "reviewers": ["person"], "min_files": 1}
PLAIN = {"name": "acme/widgets", "lane": [LANE]}
SERVED = PLAIN | SERVER | {"models": ["openai:a"]}


@pytest.fixture
def save(team):
    """Checks a change of the one repository. No worker runs, so nothing is sent."""

    def check(before, change, **settings):
        team.configure(before, reviewer={"agent": {"model": "anthropic:a"}} if not settings else {}, **settings)
        service = Service(team.config, team.env | {"OPENROUTER_API_KEY": ""})
        document = tomlkit.parse(team.config.read_text(encoding="utf-8")).unwrap() | {"repository": [before | change]}
        check_limits(service.setup, service.prepare(tomlkit.dumps(document)))
        return True

    return check


@pytest.mark.parametrize(
    ("before", "change", "why"),
    [
        (PLAIN, {"name": "other.ghe.com/acme/widgets"}, "token to other.ghe.com"),
        (PLAIN | {"adapter": ["lint"]}, {"name": "acme/other"}, "adapter or model server"),
        (SERVED, {"name": "acme/other"}, "adapter or model server"),
        (SERVED, {"models": ["openai:a", "anthropic:b"]}, "anthropic key"),
        (SERVED, {"lane": [LANE | {"reviewers": ["Agent"]}]}, "anthropic key"),
    ],
)
def test_no_command_token_or_key_is_aimed_at_something_new(save, before, change, why):
    with pytest.raises(Failure, match=why):
        save(before, change)


def test_ordinary_changes_pass(save):
    assert save(PLAIN, {"name": "acme/other", "models": ["anthropic:a"]})
    assert save(SERVED, {"name": "Acme/Widgets", "models": ["openai:b", "openrouter:has-no-key"]})
    assert save(PLAIN, {"models": ["openai:a"]}, **SERVER)


def test_the_page_refuses_such_a_save_and_keeps_what_was_typed(team, model):
    team.set_lanes({}, model_base_url=model.env()["OPENAI_BASE_URL"])
    text = team.config.read_text(encoding="utf-8")
    with team.serving():
        admin, path = team.visitor("admin", "--admin"), "/settings/repository"
        version = re.search(r'name="version" value="(\w+)"', admin.open(path).text)[1]
        answer = admin.submit(path, version=version, name="acme/new", models="anthropic:typed")
        assert "needs a model or a lane" in admin.submit(path, version=version, name="acme/new").text
    assert answer.status_code == 400
    assert all(words in html.unescape(answer.text) for words in ("send the anthropic key", "anthropic:typed"))
    assert team.config.read_text(encoding="utf-8") == text
