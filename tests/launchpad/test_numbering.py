"""Numbered lines against the files that real `git diff` output was made from."""

import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from hypothesis import example, given
from hypothesis import strategies as st

from gh_address_cr_launchpad.numbering import Anchors, locate, places, split_thread_id, thread_id

NAMES = ["a.py", "x b/y", "sp ace.txt", 'quo"te', "caf\u00e9.py", "back\\slash", "tab\there", "line\u2028break"]
LINES = ["one", "two", "", "a\fb", "\f", "crlf\r", "lone\rcr", "sep\u2028x", "++ b/a.py", "-- a/a.py", "\\ No newline"]
LINES += ["@@ -1 +1 @@", "diff --git a/z b/z", "\x85", "def f():\f"]
LONG = [f"line {n}" for n in range(30)]

lines = st.lists(st.sampled_from(LINES), max_size=8)
texts = st.builds(
    lambda top, long, bottom, end: "\n".join([*top, *(LONG if long else ()), *bottom]) + end,
    lines,
    st.booleans(),
    lines,
    st.sampled_from(["\n", "\r\n", ""]),
)
trees = st.dictionaries(st.sampled_from(NAMES), texts, max_size=4)


def git_diff(old, new):
    """The diff between two trees, and each new path's old one."""
    with TemporaryDirectory() as folder:

        def git(*args):
            return subprocess.run(["git", *args], cwd=folder, check=True, capture_output=True).stdout.decode()

        def tree(files):
            for name, text in files.items():
                Path(folder, name).parent.mkdir(exist_ok=True)
                Path(folder, name).write_bytes(text.encode())
            git("-c", "core.autocrlf=false", "add", "-A")
            for name in files:
                Path(folder, name).unlink()
            return git("write-tree").strip()

        git("init")
        pair = tree(old), tree(new)
        renames = git("diff", "-M", "-z", "--name-status", "--diff-filter=R", *pair).split("\0")
        return git("diff", "-M", *pair), dict(zip(renames[2::3], renames[1::3], strict=True))


@given(trees, trees)
@example({"a.py": "\n".join(LONG), "x b/y": "gone\n"}, {"caf\u00e9.py": "\n".join(["a\fb", *LONG, "crlf\r", "end"])})
def test_numbered_lines_and_file_lines_map_both_ways(old, new):
    diff, moved = git_diff(old, new)
    page, found, anchors = diff.splitlines(), list(places(diff)), Anchors(diff)
    assert [place.key for place in found] == list(range(1, len(page) + 1))
    for place in found:
        row = place.row
        if row.old:
            assert old[moved.get(place.path, place.path)].split("\n")[row.old - 1] == row.text
        if row.new:
            assert new[place.path].split("\n")[row.new - 1] == row.text
            key = anchors.find(place.path, row.new, row.new).key
            assert page[key - 1][1:] == f"{row.text}\n".splitlines()[0]
            assert locate(diff, [str(key)])[str(key)].row == row
    for path in new.keys() - old.keys() - moved.keys():
        count = len(new[path].removesuffix("\n").split("\n")) if new[path] else 0
        assert all(anchors.find(path, line, line) for line in range(1, count + 1))
        assert not anchors.find(path, count + 1, count + 9)


def test_nothing_is_anchored_past_what_the_page_shows():
    many = Anchors(git_diff({}, {"a.py": "x\n" * 6000})[0])
    assert many.find("a.py", 4994, 4994).key == 5000
    assert not many.find("a.py", 4995, 6000)
    wide = Anchors(git_diff({}, {"a.py": ("\u00e9" * 50_000 + "\n") * 6})[0])
    assert wide.find("a.py", 5, 5) and not wide.find("a.py", 6, 6)


@given(st.integers(1), st.text())
def test_any_key_survives_in_a_thread_id_that_needs_no_quoting(diff_id, key):
    name = thread_id(diff_id, key)
    assert split_thread_id(name) == (diff_id, key)
    assert name.isascii() and not set(name) & set(" \t\n'\"$`;&|<>()*?\\:")
