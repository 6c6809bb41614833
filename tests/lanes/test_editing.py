import re
import tomllib
from pathlib import Path

import attrs
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gh_address_cr_service.config_file import parse_config
from gh_address_cr_service.web.settings.editing import edited, with_endings_of
from gh_address_cr_service.web.settings.forms import LaneForm, RepositoryForm
from gh_address_cr_service.web.settings.merging import differences, merged

SPREAD_OUT = '''\
# note 1
[[repository]]  # note 2
name = "acme/widgets"  # note 3
adapter = ['lint', "--color=#fff"]

# note 4
[[repository.lane]]
name = "payments"
reviewers = [
  "first",  # note 5
  "second",
]
instructions = """
# A heading, and "no" comment
"""
paths = ["billing/**"]  # note 6

# note 7
[[repository.lane]]
name = "docs"
reviewers = "editor"
min_files = 0

# note 8
[reviewer.first]
model = "openai:x"

# note 9
[[repository]]
name = "acme/other"
models = ["openai:x"]
# note 10'''
INTERRUPTED = SPREAD_OUT.replace("# note 7", '[reviewer.second]\nmodel = "openai:y"\n# note 7')
INLINE = """# note 1
repository = [{name = "acme/widgets", adapter = ["lint"], lane = [{name = "a", reviewers = ["b"], min_files = 1}]}]
"""
INLINE_LANES = """[[repository]]
name = "acme/widgets"
adapter = ["lint"]
lane = [
  # note 1
  { name = "a", reviewers = ['b'], min_files = 1 },  # note 2
  { name = "c", reviewers = ['d', 'e'], paths = ["x"] }  # note 3
]
"""
NEW = LaneForm(name="new", reviewers="one\ntwo", max_files="5")
meaning = RepositoryForm.meaning
WORDS = st.text(st.sampled_from("ab#\"'\\ é[]=\t"), min_size=1, max_size=6).map(str.strip).filter(bool)


def forms(text):
    return list(map(RepositoryForm.of, parse_config(text, Path("/service.toml")).repositories))


def test_a_change_touches_only_its_own_lines():
    before = forms(SPREAD_OUT)[0]
    assert edited(SPREAD_OUT, 0, before, before) == SPREAD_OUT
    lanes = (attrs.evolve(before.lanes[0], paths="pay/**", labels="money"), before.lanes[1], NEW)
    expected = SPREAD_OUT.replace('["billing/**"]  # note 6', '["pay/**"]  # note 6\nlabels = ["money"]')
    expected = expected.replace(
        "= 0\n", '= 0\n\n[[repository.lane]]\nname = "new"\nreviewers = ["one", "two"]\nmax_files = 5\n'
    )
    expected = expected.replace('#fff"]\n', '#fff"]\nauto_submit = true\n')
    assert edited(SPREAD_OUT, 0, before, attrs.evolve(before, lanes=lanes, auto_submit=True)) == expected


def test_a_list_keeps_the_lines_and_comments_of_its_other_entries():
    before = forms(SPREAD_OUT)[0]
    lanes = (attrs.evolve(before.lanes[0], reviewers="first\nthird\nfourth"), before.lanes[1])
    expected = SPREAD_OUT.replace('  "second",\n', '  "third",\n  "fourth",\n')
    assert edited(SPREAD_OUT, 0, before, attrs.evolve(before, lanes=lanes)) == expected


@pytest.mark.parametrize("text", [INLINE, INLINE_LANES])
def test_inline_tables_stay_inline(text):
    before = forms(text)[0]
    lanes = (attrs.evolve(before.lanes[0], min_files="2"), *before.lanes[1:])
    assert edited(text, 0, before, attrs.evolve(before, lanes=lanes)) == text.replace("min_files = 1", "min_files = 2")


def test_each_line_keeps_its_ending_and_the_file_its_mark():
    assert with_endings_of("\ufeffa\r\nb\nc\r\nd", "a\nnew\nb\nc\nd") == "\ufeffa\r\nnew\r\nb\nc\r\nd"


def test_a_stale_form_gets_both_peoples_changes():
    base = forms(SPREAD_OUT)[0]
    payments, docs = base.lanes
    mine = attrs.evolve(base, lanes=(attrs.evolve(payments, paths="mine/**", labels="money"), docs, NEW))
    theirs = attrs.evolve(base, auto_submit=True, lanes=(attrs.evolve(payments, paths="theirs/**", title="Pay"),))
    both = attrs.evolve(payments, paths="mine/**", labels="money", title="Pay")
    assert merged(base, mine, theirs) == attrs.evolve(theirs, lanes=(both, NEW))
    assert list(differences(base, mine, theirs)) == [
        "Automatic submission was off, and is now on.",
        "Lane payments: Paths was “billing/**”, and is now “theirs/**”. Saving replaces that with yours.",
        "Lane payments: Title contains was empty, and is now “Pay”.",
        "Lane docs was removed.",
    ]


@pytest.mark.parametrize(
    "text", [SPREAD_OUT, INTERRUPTED, INLINE, INLINE_LANES], ids=["spread", "interrupted", "inline", "lanes"]
)
@given(data=st.data())
def test_any_edit_is_saved_as_typed_and_loses_no_comment_or_other_key(text, data):
    before, *others = forms(text)
    lanes = []
    for lane in (*before.lanes, NEW):
        lines = st.lists(WORDS, max_size=3).map("\n".join)
        edits = st.dictionaries(st.sampled_from(["paths", "labels", "instructions"]), lines)
        if data.draw(st.booleans()):
            lanes.append(attrs.evolve(lane, reviewers=data.draw(WORDS), min_files="1", **data.draw(edits)))
    after = attrs.evolve(before, lanes=tuple(lanes), models=data.draw(st.sampled_from(["", "openai:b\nopenai:a"])))
    saved = edited(text, 0, before, after)
    assert list(map(meaning, forms(saved))) == list(map(meaning, (after, *others)))
    assert sorted(re.findall(r"# note \d+", saved)) == sorted(re.findall(r"# note \d+", text))
    old, new = map(tomllib.loads, (text, saved))
    assert (new.get("reviewer"), new["repository"][0]["adapter"]) == (
        old.get("reviewer"),
        old["repository"][0]["adapter"],
    )


@pytest.mark.parametrize(
    "text", ["", "# note 1", "repository = []  # note 1\n[github]", SPREAD_OUT, INTERRUPTED, INLINE]
)
def test_a_repository_is_added_and_each_is_removed(text):
    new = RepositoryForm(name="acme/new", lanes=(NEW,))
    saved = edited(text, None, RepositoryForm(), new)
    assert list(map(meaning, forms(saved))) == list(map(meaning, (*forms(text), new)))
    while left := forms(saved):
        saved = edited(saved, 0, left[0], None)
        assert forms(saved) == left[1:]
    assert sorted(re.findall(r"# note \d+", saved)) == sorted(re.findall(r"# note \d+", text))
