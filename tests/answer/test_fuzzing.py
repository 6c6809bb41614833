"""Answer lines and markers, made of their own pieces in any order: no crash, no hang, and nothing lost."""

import random
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gh_address_cr.api import Failure, Marker, parse_answers, without_markers
from gh_address_cr.model.decisions import WORDS
from gh_address_cr.model.markers import defuse, find_markers

ANSWER_PIECES = [
    *("T1", "f22", "K3", "github-thread:PRRT_a", "fix", "ACK", "reject", "fix@1a2b3c4", "@", "T1 fix: ", "\nC2 ask: "),
    *(",", ", ", ":", ": ", ".", " ", " ", "\t", "\n", "\n  ", "\r\n", "\r", "#", "\x0c", "\u2028", "\xa0", "\0", "é"),
]
MARKER_PIECES = [
    *("<!-- ", "[", "gh-address-cr/1", "gh-address-cr/1 answer", " ask", " key=a", " key=", " commit=%FF", " kind=x"),
    *(" new=1", "=", " -->", "]", " ", "\n", "\r\n", "> ", "<!-- gh-address-cr/1 finding", "\n[gh-address-cr/1 issue"),
]


def scrambled(pieces, count, start=""):
    chance = random.Random(0)
    for _ in range(count):
        yield start + "".join(chance.choices(pieces, k=chance.randint(1, 8)))


def test_every_word_of_accepted_answers_is_kept():
    accepted = 0
    for text in scrambled(ANSWER_PIECES, 5000, start="T9 reject: "):
        try:
            proposals = parse_answers(text)
        except Failure as failure:
            assert "Line " in failure.message, text
            continue
        accepted += 1
        kept = " ".join(f"{each.item} {each.word} {' '.join(each.commits)} {each.text}" for each in proposals)
        written = " ".join(line for line in re.split(r"\r\n|\r|\n", text) if not line.startswith("#"))
        assert set(re.findall(r"\w+", written.lower())) == set(re.findall(r"\w+", kept.lower())), text
        assert all(each.word in WORDS and each.item for each in proposals)
    assert accepted > 2000


@pytest.mark.parametrize("piece", ["T1,", "T1 ", " ", "a", "@a", "a:", ",", "\n", "\n ", "."])
def test_a_long_run_of_one_piece_is_refused_in_linear_time(piece):
    """Anything slower would take hours."""
    for start in ("", "T1 fix"):
        with pytest.raises(Failure):
            parse_answers(f"{start}{piece * 100_000}\n!")


def test_markers_are_found_only_as_whole_lines_and_no_other_line_is_removed():
    found = 0
    for body in scrambled(MARKER_PIECES, 20_000):
        lines = body.split("\n")
        others = [line for line in lines if not find_markers(line)]
        markers = find_markers(body)
        assert len(markers) == len(lines) - len(others), body
        assert without_markers(body).split() == " ".join(others).split(), body
        assert not find_markers(defuse(body)), body
        found += len(markers)
    assert found > 50


@given(st.builds(Marker, st.sampled_from(["answer", "ask", "finding", "issue"]), *[st.text()] * 8), st.booleans())
def test_a_marker_reads_back_whatever_its_fields_hold(marker, hidden):
    assert find_markers(f"Text\r\n{marker.render(hidden=hidden)}\r\n") == (marker,)


@pytest.mark.parametrize("piece", [" key=a", "a", " ", "\n<!-- gh-address-cr/1 ask"])
def test_a_marker_that_never_ends_is_passed_over_in_linear_time(piece):
    assert find_markers(f"<!-- gh-address-cr/1 answer key=a{piece * 100_000}") == ()
