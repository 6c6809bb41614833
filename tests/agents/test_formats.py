import json

import attrs
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gh_address_cr.agents import formats
from gh_address_cr.agents.feedback import mask
from gh_address_cr.agents.triage import read_decisions
from gh_address_cr.support.errors import Failure

VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["command", "files", "x"]), inner),
    max_leaves=4,
)
IDS = {"request_id": "r", "lease_id": "l"}
SAMPLES = {
    formats.ActionResponse: IDS | {"agent_id": "a", "resolution": "fix", "note": "n"},
    formats.BatchActionResponse: {"agent_id": "a", "items": [IDS]},
    formats.ActionRequest: IDS | {"item": {"item_id": "i"}, "repository_context": {"repo": "o/r", "pr_number": "1"}},
    formats.CommandSession: {"operations": [{"argv": ["version"]}]},
}


@pytest.mark.parametrize("kind", SAMPLES)
@given(data=st.data())
def test_any_value_in_a_field_is_read_back_alike_or_named(kind, data):
    field = data.draw(st.sampled_from(list(attrs.fields_dict(kind))))
    try:
        parsed = formats.parse(kind, SAMPLES[kind] | {field: data.draw(VALUES)}, "INVALID", "The file")
    except Failure as failure:
        assert failure.code.startswith(("MISSING_", "INVALID_")) and f"`{field}" in failure.message
    else:
        text = json.dumps(formats.as_json(parsed))
        assert json.dumps(formats.as_json(formats.parse(kind, json.loads(text), "INVALID", "The file"))) == text


@given(
    st.lists(st.text("ab :#-", min_size=1).map(lambda line: f"x{line}x"), min_size=1), st.sampled_from(["\n", "\r\n"])
)
def test_a_blocks_reason_runs_to_its_fence(reason, newline):
    lines = ["Notes", "```Decision ", "Item_ID: github-thread:A", "", "decision: FIX", "reason:", *reason, "```"]
    [decision] = read_decisions(newline.join(lines))
    assert (decision.item_id, decision.decision, decision.reason) == ("github-thread:A", "fix", "\n".join(reason))


@pytest.mark.parametrize("text", ["", "[]", "Looks fine", "```decision\nitem_id: T1", "```decision\nitem: T1\n```"])
def test_text_with_no_whole_decision_is_refused(text):
    with pytest.raises(Failure) as refused:
        read_decisions(text)
    assert refused.value.code == "INVALID_WORKFLOW_DECISION"


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("--input=/home/a/b.json, ~/c", "--input=[path], [path]"),
        ("https://user:pw@example.test/x", "https://[redacted]@example.test/x"),
        ("GH_TOKEN=abc Bearer def", "GH_TOKEN=[redacted] Bearer [redacted]"),
        ("https://example.test/Acme/Widgets/pull/7", "[repository]/pull/7"),
        ("src/app.py and/or <owner/repo>", "src/app.py and/or <owner/repo>"),
    ],
)
def test_masking_hides_only_what_is_private(text, masked):
    assert mask(text, ["acme/widgets"]) == masked
