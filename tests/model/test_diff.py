"""The reader of unified diffs, against what git prints for random changes, and against wreckage."""

import random
import subprocess

from gh_address_cr.model import diff
from gh_address_cr.support.git import Checkout

NAMES = ["a.py", "x b/y.py", 'say "hi".md', "café.txt", "tab\there", "back\\slash", "b/b", "trailing "]
LINES = ["x", "y", "", " ", "-- a/x", "++ b/x", "@@ -1 +1 @@", "diff --git a/x b/x", "\\ No newline", "\x0c", "é\r"]
WRECKAGE = [
    *("diff --git a/x b/x\n", "diff --git ", '"a/x\\', '"', "\\303", "\\u12", "\\u1234", "\\N{", "é", "x", "\n", " "),
    *(
        "\nrename from ",
        "\nrename to ",
        "\ncopy to ",
        "\nnew file mode 1\n",
        "\ndeleted file x\n",
        "\n+",
        "\n-",
        "\n\\",
    ),
    *(
        "\n@@ -1,2 +3 @@",
        "\n@@ -0,0 +0,0 @@",
        "\n@@ -1,99999999999999999999 +1 @@",
        "\n@@ ",
        f"\n@@ -{'9' * 5000} +1 @@",
    ),
]


def test_each_change_is_read_back_from_what_git_prints(tmp_path):
    chance, checkout = random.Random(0), Checkout(tmp_path)
    subprocess.run(["git", "init", "-q", tmp_path], check=True)

    def write(names):
        files = {name: [name, *chance.choices(LINES, k=chance.randint(0, 14))] for name in names}
        for name, lines in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(("\n".join(lines) + "\n").encode())
        return files

    names = [f"{number}/{name}" for number in range(25) for name in NAMES]
    old = write(names)
    checkout.run("add", ".")
    new = write(names)
    files = list(map(diff.changed_file, diff.sections(checkout.diff("-U1"))))
    assert {file.path for file in files} == {name for name in names if old[name] != new[name]}
    assert list(map(diff.changed_file, diff.sections(diff.unified_diff(files)))) == files
    for file in files:
        before, after, rows = old[file.path], new[file.path], list(diff.rows(file.patch))
        assert all(before[row.old - 1] == row.text for row in rows if row.old)
        assert all(after[row.new - 1] == row.text for row in rows if row.new)
        assert file.additions - file.deletions == len(after) - len(before)
        assert [n for _, lines in diff.hunks(file.patch) for n in lines] == [row.new for row in rows if row.new]
        edited = list(before)
        for start, removed, added in diff.edits(file.patch):
            edited[start : start + removed] = after[start : start + added]
        assert edited == after


def test_wreckage_is_read_without_a_crash_and_keeps_every_row():
    chance = random.Random(0)
    for _ in range(5000):
        text = "diff --git " + "".join(chance.choices(WRECKAGE, k=chance.randint(1, 9)))
        sections = diff.sections(text)
        assert "".join(sections) == text
        for section in sections:
            patch = diff.changed_file(section).patch or ""
            assert len(list(diff.rows(patch))) == patch.removesuffix("\n").count("\n") + 1
            assert len(diff.hunks(patch)) <= patch.count("@@ -")
            assert sum(added for _, _, added in diff.edits(patch)) <= patch.count("\n+")
