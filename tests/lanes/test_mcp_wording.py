import pytest

from gh_address_cr_service.mcp_wording import reworded, tool_call


@pytest.mark.parametrize(
    ("line", "call"),
    [
        ("wait o/r 7 --for people", 'wait {"target":"o/r 7","for_people":true}'),
        ("address o/r 7 T6 K1 --human", 'address {"target":"o/r 7","items":["T6","K1"]}'),
        (
            "address local --path 'a b' --from T5 --limit 3",
            'address {"target":"local","paths":["a b"],"start":"T5","limit":3}',
        ),
        (
            "answer local -m 'T1 fix: x' --run t",
            'answer {"target":"local","answers":["T1 fix: x"],"validations":["t=passed"]}',
        ),
        ("address <owner/repo> <pr_number>", "address {}"),
        ("rebuild o/r 7", None),
    ],
)
def test_a_command_line_becomes_a_call(line, call):
    assert tool_call(f"gh-address-cr {line}") == call


def test_only_our_own_advice_is_reworded():
    advice = "Prove it. Run: gh-address-cr final-gate local"
    rows = [{"body": advice, "command": "git pull origin main"}]
    document = {"next_action": advice, "items": rows, "commands": {"address": "gh-address-cr address local"}}
    assert reworded(document) == {
        "next_action": 'Prove it. Call the tool: final-gate {"target":"local"}',
        "items": rows,
    }
