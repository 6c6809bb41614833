import difflib
import random

import pytest

from gh_address_cr.model.forge import ChangedFile
from gh_address_cr.model.history import Commit, Revision, revision_of
from gh_address_cr.policy.blame import Blame
from gh_address_cr.policy.changes import changed_paths, new_commits


def patch(old, new, context=3):
    return "\n".join(list(difflib.unified_diff(list(old), list(new), n=context, lineterm=""))[2:])


def revision(base, old, new):
    return Revision(base=base, commits=(), files=(ChangedFile(path="a", patch=patch(old, new)),))


@pytest.mark.parametrize("context", [0, 3])
def test_each_line_is_blamed_on_the_commits_that_changed_it(context):
    rng = random.Random(context)
    for _ in range(100):
        lines, blame, expected = [f"{n}" for n in range(1, 31)], Blame(), dict.fromkeys(range(1, 31), 0)
        for commit in (1 << n for n in range(12)):
            new, at, action = lines.copy(), rng.randrange(len(lines)), rng.choice(["add", "edit", "remove"])
            new[at : at + 1] = {"add": [f"0 {commit}", lines[at]], "edit": [f"{lines[at]} +"], "remove": []}[action]
            if action != "add" and (origin := int(lines[at].split()[0])):
                expected[origin] |= commit
            blame.apply(patch(lines, new, context), commit)
            lines = new
        assert {n: blame.of_first_version(range(n, n + 1)) for n in expected} == expected


def test_lines_put_inside_a_range_change_it():
    blame = Blame()
    blame.apply(patch("abcd", "abxcd"), 1)
    assert [blame.of_first_version(lines) for lines in (range(2, 4), range(1, 3), range(3, 5))] == [1, 0, 0]
    assert [blame.of_last_version(lines) for lines in (range(2, 5), range(4, 6))] == [1, 0]


def test_a_moved_line_is_a_change_and_a_moved_base_is_none():
    before = revision("one", "abcdefg", "abcXdefg")
    assert changed_paths(before, revision("two", "00aBcdefg", "00aBcXdefg")) == set()
    assert changed_paths(before, revision("two", "00aBcdefg", "00aBcdXefg")) == {"a"}
    assert changed_paths(before, revision("one", "abcdefg", "abcdXefg")) == {"a"}


@pytest.mark.parametrize("line", ["index 0000000..{}111111", "new mode 100{}55"])
def test_a_binary_file_or_a_mode_can_be_the_change(line):
    one, other = (revision_of(f"diff --git a/a b/a\n{line.format(n)}\n", base="", commits=()) for n in (6, 7))
    assert changed_paths(one, other) == {"a"} and not changed_paths(one, one)


def test_an_earlier_patch_accounts_for_one_commit_only():
    files = (ChangedFile(path="a", patch=patch("a", "aX")),)
    old, rebased, again = (Commit(id=name, files=files) for name in ("old", "rebased", "again"))
    merge = Commit(id="merge", parents=("a", "b"), files=files)
    assert new_commits([rebased, Commit(id="empty"), again, merge], [old]) == [again]
