import json

import pytest

from gh_address_cr.api import Failure
from gh_address_cr_producers.ai.models import endpoints
from harness import FILE
from standins.model import KEYS, Call, Status, finding, reviewer, submit, turns

BUG = finding(FILE, 3, "value_3 = load(3, 0)")


@pytest.mark.parametrize(
    ("name", "wire", "variable"),
    [
        ("openai:some-model", "chat", "OPENAI_API_KEY"),
        ("openai-responses:some-model", "responses", "OPENAI_API_KEY"),
        ("anthropic:some-model", "anthropic", "ANTHROPIC_API_KEY"),
        ("openrouter:vendor/model:free", "chat", "OPENROUTER_API_KEY"),
        ("kimi-coding:kimi-for-coding", "anthropic", "KIMI_API_KEY"),
    ],
)
def test_each_provider_reads_the_code_and_reviews_with_its_own_key(user, model, name, wire, variable):
    model.script = turns(Call("read", {"path": FILE, "start_line": 3, "line_count": 1}), submit(BUG))
    done = user.review(model=name).ok()
    assert len(done.stdout.splitlines()) == 1 and not done.stderr
    assert BUG["title"] in done.stdout and not user.twin.world.writes
    assert {(r.wire, r.model, r.key) for r in model.requests} == {(wire, name.partition(":")[2], KEYS[variable])}
    assert "3: value_3 = load(3, 0)" in model.requests[1].results[0]
    assert all(set(request.tools) == {"read", "list", "search", "submit_review"} for request in model.requests)
    assert done.json["usage"].items() >= {"requests": 3, "input_tokens": 300, "output_tokens": 60}.items()
    assert not any(request.body.get("store") for request in model.requests)


def test_what_the_environment_gives_one_vendors_sdk_reaches_no_other_server(user, model):
    extra = "X-Gateway: private-1\nauthorization: Bearer private-2\nx-api-key: private-3"
    user.env |= {"OPENAI_CUSTOM_HEADERS": extra, "ANTHROPIC_CUSTOM_HEADERS": extra, "ANTHROPIC_AUTH_TOKEN": "private-4"}
    user.env |= {"OPENAI_ORG_ID": "private-5", "OPENAI_PROJECT_ID": "private-6"}
    model.script = lambda request: reviewer()(request) if request.model == "last" else Status(400)
    user.review("--model", "openrouter:vendor/b", "--model", "kimi-coding:last", model="kimi-coding:a").ok()
    user.run("review", *model.flags("openai-responses:a"), "--model", "openai:last").ok()
    assert {request.wire for request in model.requests} == {"anthropic", "chat", "responses"}
    assert all(request.key in KEYS.values() and "private" not in str(request.headers) for request in model.requests)
    model.requests.clear()
    user.review(model="openai:last").ok()  # At OPENAI_BASE_URL, a gateway that the same environment names.
    assert model.requests[0].headers["x-gateway"] == "private-1"
    assert "openai-organization" not in model.requests[0].headers


def test_thinking_models_are_not_forced_to_call_a_tool(user, model):
    model.script = lambda request: reviewer()(request) if request.model == "other" else Status(400)
    user.review("--model", "openai:kimi-k2.5", "--model", "openai:other", model="openai:deepseek-v4-pro").ok()
    choices = {request.model: request.body.get("tool_choice", "auto") for request in model.requests}
    assert choices == {"deepseek-v4-pro": "auto", "kimi-k2.5": "auto", "other": "required"}


def test_without_a_base_url_each_provider_has_its_own_api():
    found = endpoints(["openai:a", "anthropic:b", "openrouter:c", "kimi-coding:d"], None, KEYS)
    assert [(endpoint.wire, endpoint.url) for endpoint in found] == [
        ("responses", "https://api.openai.com/v1"),
        ("anthropic", "https://api.anthropic.com"),
        ("openrouter", "https://openrouter.ai/api/v1"),
        ("anthropic", "https://api.kimi.com/coding"),
    ]
    assert not any(key in repr(found) for key in KEYS.values())


def test_a_base_url_means_chat_completions_and_needs_no_key(user, model):
    for variable in model.env():
        del user.env[variable]
    user.run("review", *model.flags("anthropic:local")).ok()
    assert [request.wire for request in model.requests] == ["chat"]


@pytest.mark.parametrize("failure", [Status(500), Status(200), "I would rather chat."])
def test_the_next_model_takes_over_when_one_fails(user, model, failure):
    model.script = lambda request: failure if request.model == "first" else reviewer(BUG)(request)
    assert BUG["title"] in user.review("--model", "openai:second", model="openai:first").ok().stdout
    assert [model.requests[0].model, model.requests[-1].model] == ["first", "second"]


def test_the_model_comes_from_the_flag_then_the_variable_then_the_config(user, model, twin):
    config = twin.folder / ".config/gh-address-cr/config.toml"
    config.parent.mkdir(parents=True)
    config.write_bytes(b'\xef\xbb\xbfmodel = ["OpenAI:from-config"]\r\n\r\nmax_turns = 5\r\n')
    assert user.run("review", "--producer", "ai").ok().json["status"] == "DRY_RUN"
    user.env["GH_ADDRESS_CR_MODEL"] = "openai:from-variable"
    user.run("review", "--producer", "ai").ok()
    user.review(model="openai:from-flag").ok()
    assert [request.model for request in model.requests] == ["from-config", "from-variable", "from-flag"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [("modle = 'openai:x'", "modle"), ("model = openai:x", "TOML"), ("model = [1]", "text in quotes")],
)
def test_a_wrong_config_is_refused_with_its_cause(user, tmp_path, text, cause):
    (config := tmp_path / "config.toml").write_text(text)
    assert cause in user.run("review", "--producer", "ai", "--config", config).fails(2, "INVALID_CONFIG").stdout


@pytest.mark.parametrize(
    ("flags", "code"),
    [
        (["--producer", "ai"], "MODEL_REQUIRED"),
        (["--model", "gpt"], "INVALID_MODEL"),
        (["--model", "openai:x", "--model-base-url", "localhost/v1"], "INVALID_MODEL"),
        (["--model", "openai:x", "--max-turns", "0"], "INVALID_ARGUMENTS"),
        (["--model", "openai:x", "--config", "absent.toml"], "INVALID_CONFIG"),
    ],
)
def test_bad_settings_are_refused_before_any_model_runs(user, model, flags, code):
    user.run("review", *flags).fails(2, code)
    assert not model.requests


def test_a_missing_key_names_its_variable():
    with pytest.raises(Failure, match="KIMI_API_KEY") as raised:
        endpoints(["kimi-coding:k2"], None, {"ANTHROPIC_API_KEY": "another-providers-key"})
    assert raised.value.code == "MODEL_KEY_MISSING"


def test_debug_streams_events_without_the_key(user, model):
    model.script = turns(Call("search", {"text": KEYS["OPENAI_API_KEY"]}), submit())
    done = user.review("--debug").ok()
    events = [json.loads(line)["event"] for line in done.stderr.splitlines()]
    assert {"workspace", "part", "request", "tool_call", "usage"} <= set(events)
    assert KEYS["OPENAI_API_KEY"] not in done.stderr
