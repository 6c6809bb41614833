import json

from harness import FILE, User, source


def suggest(pull, line, text, path=FILE, **more):
    return pull.add_thread(path, line, f"Like this:\n```suggestion\n{text}```\n", **more)


def test_suggestions_follow_their_lines_and_become_one_credited_commit(user):
    repo = user.pull.repo
    suggest(user.pull, 4, "values = load_all()\n", start_line=2)
    suggest(user.pull, 9, "", author="second")
    user.pull.add_thread(FILE, 12, "Why?")
    user.run("address")
    user.pull.push({FILE: "import os\n" + source(), "other.py": ""})
    (user.cwd / "other.py").write_text("staged = True\n")
    repo.git("add", "other.py")
    done = user.run("apply", "--all", "--commit").ok().json
    old = source().splitlines()
    assert repo.git("show", f"HEAD:{FILE}").splitlines() == [
        "import os",
        old[0],
        "values = load_all()",
        *old[4:8],
        *old[9:],
    ]
    assert (done["commit"], repo.git("status", "--porcelain")) == (repo.git("rev-parse", "HEAD"), "M  other.py")
    credits = repo.git("log", "-1", "--format=%(trailers:key=Co-authored-by,valueonly)").splitlines()
    assert [credit.partition(" <")[0] for credit in credits] == ["reviewer", "second"]
    assert "+second@users.noreply." in credits[1] and user.twin.world.writes == []
    assert [row["written"] for row in user.run("apply", "t1,T2").ok().json["items"]] == [False, False]


def test_a_file_keeps_its_mark_and_its_endings_and_unlisted_code_is_shown(repo, twin):
    user = User(twin, repo.add_pull({"a.txt": "\ufeffone\r\ntwo\r\nthree"}))
    suggest(user.pull, 1, "1\n1b\n", "a.txt")
    suggest(user.pull, 3, "3\n", "a.txt")
    assert "| 1b" in user.run("apply", "--all", "--human").ok().stdout
    assert (user.cwd / "a.txt").read_bytes().decode() == "\ufeff1\r\n1b\r\ntwo\r\n3"


def test_one_that_does_not_fit_stops_all_and_each_is_named(user):
    user.pull.push({"link.py": "a\n"})
    suggest(user.pull, 2, "fine\n")
    suggest(user.pull, 2, "overlapping\n", start_line=1)
    suggest(user.pull, 22, "stale in the middle\n", start_line=20)
    suggest(user.pull, 30, "one\n```\nor\n```suggestion\nother\n")
    suggest(user.pull, 1, "b\n", "link.py")
    user.pull.add_thread(FILE, 40, "No code here.")
    user.run("address")
    user.pull.push({FILE: (edited := source().replace("load(21,", "get(21,"))})
    (outside := user.twin.folder / "outside.py").write_text("a\n")
    (user.cwd / "link.py").unlink()
    (user.cwd / "link.py").symlink_to(outside)
    refused = user.run("apply", *(f"T{n}" for n in range(1, 7))).fails(2, "SUGGESTION_NOT_APPLIED").json
    for problem in ("T1 overlaps T2", "T3 replaces lines", "T4 has several", "T5 is about link.py", "T6 has no"):
        assert problem in refused["next_action"]
    assert ((user.cwd / FILE).read_text(), outside.read_text()) == (edited, "a\n")
    user.shell(refused["remediation"]["command"]).ok()
    assert (user.cwd / FILE).read_text().startswith("overlapping\nvalue_3")


def test_a_commit_that_cannot_be_made_leaves_the_work_tree_as_it_was(user):
    diff = f"--- {FILE}\n+++ {FILE}\n@@ -2 +2 @@\n-value_2 = load(2, 0)\n+fixed\n"
    user.run("findings", "--input", "-", stdin=diff)
    (hook := user.cwd / ".git/hooks/pre-commit").write_text("#!/bin/sh\necho Not formatted; exit 1\n")
    hook.chmod(0o755)
    assert "Not formatted" in json.dumps(user.run("apply", "F1", "--commit").fails(5, "GIT_FAILED").json)
    assert user.pull.repo.git("status", "--porcelain") == ""
    (user.cwd / FILE).write_text(source() + "unrelated()\n")
    user.run("apply", "F1", "--commit").fails(5, "CHECKOUT_NOT_CLEAN")
    user.run("apply", "F1").ok()
    assert (user.cwd / FILE).read_text().splitlines()[1::59] == ["fixed", "unrelated()"]


def test_a_renamed_file_is_followed_and_the_command_offered_after_overlaps_works(user):
    suggest(user.pull, 9, "wide\n", start_line=1)
    suggest(user.pull, 3, "inside\n")
    suggest(user.pull, 6, "also inside\n")
    user.run("address")
    user.pull.push({FILE: None, "lib/é new.py": "import os\n" + source()})
    refused = user.run("apply", "--all").fails(2, "SUGGESTION_NOT_APPLIED").json
    assert "T2 overlaps T1. T3 overlaps T1." in refused["next_action"]
    [row] = user.shell(refused["remediation"]["command"] + " --commit").ok().json["items"]
    assert row["path"] == "lib/é new.py" and user.pull.repo.git("status", "--porcelain") == ""
    assert (user.cwd / row["path"]).read_text().startswith("import os\nwide\nvalue_10 ")
