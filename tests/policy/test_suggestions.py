import pytest
from hypothesis import given
from hypothesis import strategies as st

from gh_address_cr.api import Comment, Item, Thread
from gh_address_cr.policy.suggestions import Suggested, is_applied, locate, suggestions_of


def lines(letters):
    return [letter.encode() for letter in letters]


def suggested(*bodies, **place):
    comments = tuple(Comment(id=str(n), author="reviewer", body=body) for n, body in enumerate(bodies))
    thread = Thread(id="1", path="a.py", comments=comments, **{"start_line": 3, "line": 5} | place)
    return [(each.span, each.lines) for each in suggestions_of(Item(id="1", kind="thread", thread=thread), "head")]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("```suggestion\r\na\r\n\r\n\tb\r\n```", [(range(2, 5), (b"a", b"", b"\tb"))]),
        ("```suggestion\n```", [(range(2, 5), ())]),
        ("````suggestion\n```\n````", [(range(2, 5), (b"```",))]),
        ("- So:\n  ```suggestion\n  a\n  ```", [(range(2, 5), (b"a",))]),
        ("```suggestion:-1+2\na\n```", [(range(3, 7), (b"a",))]),
        ("> ```suggestion\n> a\n> ```", []),
        ("````md\n```suggestion\na\n```\n````", []),
        ("```suggestion\ncut short", []),
    ],
)
def test_a_fence_is_read_as_the_forge_renders_it(body, expected):
    assert suggested(body) == expected


def test_a_repeat_is_one_suggestion_and_deleted_lines_take_none():
    one, other = "```suggestion\na\n```", "```suggestion\nb\n```"
    assert [len(suggested(one, one)), len(suggested(one, other)), len(suggested(one, on_old_side=True))] == [1, 2, 0]


@pytest.mark.parametrize(
    ("seen", "now", "expected"),
    [
        ("abXcd", "nnabXcd", 4),
        ("abXcd", "cdabnX", 5),
        ("abXcdX", "nabXcdX", 3),
        ("abXcdX", "abYcdX", None),  # Only its twin is left.
        ("abXcd", "abcd", None),
        ("abXcd", "abYcdnX", None),  # It was rewritten, and new code has the same line.
        ("abXcd", "XnabYcd", None),
        ("abXcd", "abcdnX", 5),
        ("abXcd", "aYXZd", 2),
        ("abXcdefghijk", "abYfghijkXcde", 9),
    ],
)
def test_lines_are_found_where_they_have_moved_and_never_taken_for_a_twin(seen, now, expected):
    found = locate(range(2, 3), lines(seen), lines(now))
    assert (found and found.start) == expected


@pytest.mark.parametrize("new", ["Y", "XY", "YX", ""])
def test_a_suggestion_is_known_again_once_it_is_there(new):
    fix = Suggested(None, range(2, 3), tuple(lines(new)))
    assert is_applied(fix, lines("abXcd"), lines(f"nab{new}cd"))
    assert not is_applied(fix, lines("abXcd"), lines("nabXcd"))


def test_a_suggestions_line_in_new_code_elsewhere_does_not_make_it_applied():
    assert not is_applied(Suggested(None, range(2, 3), (b"Y",)), lines("abXcd"), lines("abZcdnY"))


@given(st.text("abc", min_size=1), st.text("abc"), st.integers(0, 9), st.integers(1, 3))
def test_what_is_found_is_always_what_the_reviewer_saw(seen, now, start, size):
    if found := locate(range(start, start + size), lines(seen), lines(now)):
        assert now[found.start : found.stop] == seen[start : start + size] and len(found) == size
