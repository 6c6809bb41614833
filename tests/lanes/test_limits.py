import pytest
import tomlkit

from gh_address_cr.api import Failure
from gh_address_cr_service.service import Service
from gh_address_cr_service.web.settings.limits import check_limits, operators_pairs, remember_pairs

SERVER = {"model_base_url": "http://127.0.0.1:1/v1"}
LANE = {"name": "all", "reviewers": ["person"], "min_files": 1}
PLAIN = {"name": "acme/widgets", "lane": [LANE]}
SERVED = PLAIN | SERVER | {"models": ["openai:a"]}
OTHER = PLAIN | {"name": "acme/other"}
BY_AGENT = {"lane": [LANE | {"reviewers": ["Agent"]}]}
AGENT = {"reviewer": {"agent": {"model": "anthropic:a"}}}


@pytest.fixture
def save(team):
    """Checks saves in a row, each of which gives the repositories. No worker runs, so nothing is sent."""

    def check(*versions, **settings):
        team.configure(*versions[0], **settings)
        service = Service(team.config, team.env | {"OPENROUTER_API_KEY": ""})
        text = team.config.read_text(encoding="utf-8")
        for repositories in versions[1:]:
            old = service.prepare(text)
            paired = operators_pairs(service, old.config, text)
            text = tomlkit.dumps(tomlkit.parse(text).unwrap() | {"repository": repositories})
            check_limits(service, old, service.prepare(text), paired)
            remember_pairs(service, paired, text)
        return True

    return check


@pytest.mark.parametrize(
    ("before", "change", "why"),
    [
        (PLAIN, {"name": "other.ghe.com/acme/widgets"}, "token to other.ghe.com"),
        (PLAIN | {"adapter": ["lint"]}, {"name": "acme/other"}, "adapter or model server"),
        (SERVED, {"name": "acme/other"}, "adapter or model server"),
        (SERVED, {"models": ["openai:a", "anthropic:b"]}, "anthropic key"),
        (SERVED, {"models": ["openrouter:no-key-on-this-machine"]}, "openrouter key"),
        (SERVED, BY_AGENT, "anthropic key"),
        (PLAIN | SERVER, {"models": ["openai:a"]}, "openai key"),
        (PLAIN | SERVER, {"models": ["OpenAI-Responses:a"]}, "openai key"),
    ],
)
def test_no_command_token_or_key_is_aimed_at_something_new(save, before, change, why):
    with pytest.raises(Failure, match=why):
        save([before], [before | change], **AGENT)


def test_the_shared_server_gets_no_key_that_was_meant_for_another(save):
    with pytest.raises(Failure, match="openai key"):
        save([PLAIN], [PLAIN | {"models": ["openai:a"]}], **SERVER)
    with pytest.raises(Failure, match="anthropic key"):
        save([SERVED | BY_AGENT], [], [OTHER | BY_AGENT], model_base_url="http://127.0.0.1:2/v1", **AGENT)


def test_a_private_servers_key_does_not_go_to_the_provider_even_in_two_saves(save):
    with pytest.raises(Failure, match="openai key to its provider's own server"):
        save([SERVED], [], [OTHER | {"models": ["openai:a"]}])


def test_an_assigned_model_does_not_follow_a_removed_repository_to_the_shared_server(team, save):
    team.configure(PLAIN | SERVER | BY_AGENT, **AGENT)
    team.submit()
    with pytest.raises(Failure, match="reminder on acme/widgets#1 would send the anthropic key"):
        save([PLAIN | SERVER | BY_AGENT], [], model_base_url="http://127.0.0.1:2/v1", **AGENT)


def test_ordinary_changes_pass(save):
    assert save([PLAIN], [OTHER | {"models": ["anthropic:a"]}])
    assert save([SERVED], [PLAIN | SERVER], [SERVED | {"name": "Acme/Widgets", "models": ["openai-responses:b"]}])
    assert save([PLAIN], [PLAIN | BY_AGENT | {"models": ["anthropic:b"]}], **SERVER, **AGENT)


def test_the_page_refuses_such_a_save_and_keeps_what_was_typed(team, model):
    team.set_lanes({}, model_base_url=model.env()["OPENAI_BASE_URL"])
    text = team.config.read_text(encoding="utf-8")
    with team.serving():
        form = team.visitor("admin", "--admin").page("/settings/repository")
        page = form.press("Save", name="acme/new", models="openai:typed")
        assert "needs a model or a lane" in form.press("Save", name="acme/new").error("models")
    assert (page.status, page.value("models")) == (400, "openai:typed")
    assert "send the openai key" in page.error("models")
    assert team.config.read_text(encoding="utf-8") == text
