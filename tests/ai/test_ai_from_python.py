import pytest

from gh_address_cr.api import App, Failure, ReviewSettings, Session, review
from gh_address_cr_producers.ai.tools import file_tools
from harness import FILE, source


@pytest.fixture
def review_with(repo, model, tmp_path):
    def run(**options):
        repo.add_pull({FILE: source()})
        app = App(env={"GH_ADDRESS_CR_STATE_DIR": str(tmp_path)}, cwd=repo.checkout)
        settings = ReviewSettings(options={"model": ["openai:scripted"], "model_base_url": model.url, **options})
        return review(Session(app, app.recognise(["local"])), ["ai"], settings)

    return run


@pytest.mark.parametrize("base_has_some", [True, False])
def test_default_instructions_yield_to_the_bases_and_extra_ones_are_added(review_with, repo, model, base_has_some):
    repo.commit("main", {"AGENTS.md": "BASE RULE" * base_has_some})
    result = review_with(default_instructions="DEFAULT RULE", extra_instructions="LANE RULE", require_instructions=True)
    system = model.requests[0].system
    assert ("BASE RULE" in system, "DEFAULT RULE" in system) == (base_has_some, not base_has_some)
    assert "LANE RULE" in system and result.verdict == "approve"


@pytest.mark.parametrize(
    ("options", "code"),
    [({"require_instructions": True}, "MISSING_INSTRUCTIONS"), ({"cancelled": lambda: True}, "REVIEW_CANCELLED")],
)
def test_a_review_that_may_not_run_asks_no_model(review_with, model, options, code):
    with pytest.raises(Failure) as raised:
        review_with(**options)
    assert raised.value.code == code and not model.requests


def test_a_program_can_supply_the_tools(review_with, model):
    review_with(tools=lambda folder: file_tools(folder)[:1])
    assert set(model.requests[0].tools) == {"read", "submit_review"}
