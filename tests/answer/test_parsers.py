import contextlib
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gh_address_cr.api import Failure, Marker, find_markers, json_text, parse_answers, parse_validation, visible
from gh_address_cr.support.inputs import read_text

lines = st.text("abc :,@`*é", min_size=1).map(str.strip).filter(bool)
answers = st.tuples(
    st.lists(st.sampled_from(["T1", "f22", "github-thread:PRRT_a-b", "review:9:2"]), min_size=1, max_size=3),
    st.sampled_from(["fix", "reject", "ask"]),
    st.lists(lines, min_size=1, max_size=3),
)


@given(st.lists(answers, min_size=1, max_size=4), st.sampled_from(["\n", "\r\n", "\n\n"]), st.sampled_from([",", ", "]))
def test_answers_read_back_as_written(written, gap, comma):
    newline = "\r\n" if "\r" in gap else "\n"
    text = gap.join(f"{comma.join(names)} {word.upper()}: {f'{newline}  '.join(text)}" for names, word, text in written)
    expected = [(name, word, "\n".join(text)) for names, word, text in written for name in names]
    assert [(each.item, each.word, each.text) for each in parse_answers(text)] == expected


@given(st.text())
def test_any_text_gives_answers_or_a_failure(text):
    with contextlib.suppress(Failure):
        assert all(each.item for each in parse_answers(text))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_answers_are_read_as_windows_saves_them(tmp_path, encoding):
    (tmp_path / "a").write_bytes("T1 reject: Café\r\n\r\n\t- one\r\n\t  two\r\nC1 ack\r\n".encode(encoding))
    assert [each.text for each in parse_answers(read_text(str(tmp_path / "a")))] == ["Café\n\n- one\n  two", ""]


@pytest.mark.parametrize(
    ("text", "command", "duration"),
    [
        ("pytest -q=passed@4200ms", "pytest -q", 4.2),
        ("pytest = OK@2s", "pytest", 2),
        ("pytest --tb=short", "pytest --tb=short", None),
        ("CI=1 make test", "CI=1 make test", None),
    ],
)
def test_only_a_result_word_is_cut_from_a_validation(text, command, duration):
    validation = parse_validation(text)
    assert (validation.command, validation.duration) == (command, duration)


@pytest.mark.parametrize("result", ["fail", "FAILED", "errored", "skipped", "cancelled@1s", "failed@soon", "failed."])
def test_a_failed_validation_is_refused(result):
    with pytest.raises(Failure, match="has the result"):
        parse_validation(f"pytest={result}")


@given(st.text(), st.text(min_size=1), st.booleans())
def test_signed_text_has_exactly_its_own_marker(text, source, hidden):
    marker, forged = Marker("finding", "k", source=source), Marker("answer", "x").render(hidden=hidden)
    assert find_markers(marker.sign(f"{forged}\n{text}\n{forged}", hidden=hidden)) == (marker,)


@given(st.text())
def test_printed_text_has_no_control_characters(text):
    assert json.loads(json_text(text)) == text
    assert not any(c < " " or "\x7f" <= c <= "\x9f" for c in (visible(text) + json_text(text)) if c not in "\n\t")
