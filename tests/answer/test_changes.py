"""A fix is a change, and stays one."""

import pytest

from gh_address_cr import api
from harness import FILE, source

PASSED = (api.Validation(command="pytest"),)
BASE_FILE = "src/shared.py"


def edited(*numbers, above=0):
    lines = source().splitlines(keepends=True)
    return "import os\n" * above + "".join(f"safe_{n}()\n" if n in numbers else line for n, line in enumerate(lines, 1))


class Loop:
    """Drives the library in this process, in the checkout or far from it."""

    def __init__(self, user, folder):
        self.user, self.pull, self.git, self.folder = user, user.pull, user.pull.repo.git, folder

    def session(self):
        return api.open_session(*self.user.target, app=api.App(env=self.user.env, cwd=self.folder))

    def fix(self, line="T1 fix: Guarded."):
        proposals = [
            api.Proposal(p.item, p.word, p.text, commits=p.commits, validations=PASSED) for p in api.parse_answers(line)
        ]
        return api.answer(self.session(), proposals)

    def refusal(self, *line):
        with pytest.raises(api.Failure) as caught:
            self.fix(*line)
        return caught.value.code

    def list(self):
        api.address(self.session())

    def gate(self):
        return api.gate(self.session())

    def move_base(self, files):
        self.pull.repo.commit("main", files)
        self.git("checkout", "-q", self.pull.head)

    def force(self, *git_args):
        self.git(*git_args)
        return self.pull.take_branch()


@pytest.fixture(params=["checkout", "forge"])
def loop(request, user, tmp_path):
    return Loop(user, user.cwd if request.param == "checkout" else tmp_path)


def cited(thread):
    return thread.comments[-1].body.partition("\n")[0].removeprefix("Fixed in ").rstrip(".").split(", ")


def test_moving_commits_about_is_no_fix(loop):
    loop.move_base({BASE_FILE: source()})
    loop.pull.rebase()
    loop.pull.push({BASE_FILE: edited(30)})
    thread = loop.pull.add_thread(BASE_FILE, 30, "This may be None")
    loop.list()
    steps = (
        lambda: loop.pull.push({}),
        lambda: loop.force("commit", "-q", "--amend", "--allow-empty", "-m", "Other words"),
        lambda: (loop.move_base({BASE_FILE: edited(28, above=2)}), loop.pull.rebase()),
        lambda: (loop.move_base({"other.py": "x = 1\n"}), loop.pull.update_branch()),
    )
    for step in steps:
        step()
        assert loop.refusal() == "FIX_NOT_PUSHED"
    fix = loop.pull.push({BASE_FILE: edited(28, above=2).replace("load(30, 0)", "load(30) or 0")})
    loop.pull.push({BASE_FILE: edited(28, 50, above=2).replace("load(30, 0)", "load(30) or 0")})
    loop.fix()
    assert cited(thread) == [fix[:7]]


def test_each_reply_cites_its_lines_else_its_file_else_all(loop):
    first = loop.pull.push({"b.py": "b = 1\n"})
    places = ((FILE, 3), (FILE, 20), (FILE, 40), ("b.py", 1), (FILE, 9))
    threads = [loop.pull.add_thread(path, line, "This may be None") for path, line in places]
    loop.list()
    pushes = ({FILE: edited(above=5)}, {FILE: edited(3, above=5)}, {FILE: edited(3, 20, above=5)}, {"c.py": "c\n"})
    moved, third, twentieth, other = (loop.pull.push(files)[:7] for files in pushes)
    assert loop.refusal(f"T5 fix@{first[:7]}: Guarded.") == "COMMIT_NOT_NEW"
    loop.fix(f"T1,T2,T3,T4 fix: Guarded.\nT5 fix@{other}: Guarded by its caller.")
    in_file = [moved, third, twentieth]
    assert list(map(cited, threads)) == [[third], [twentieth], in_file, [*in_file, other], [other]]


@pytest.mark.parametrize("undo", [("reset", "-q", "--hard", "HEAD~"), ("revert", "--no-edit", "HEAD")])
def test_a_fix_that_is_taken_away_reopens_with_or_without_a_ledger(loop, undo):
    thread = loop.pull.add_thread(FILE, 3, "This may be None")
    loop.list()
    loop.pull.push({FILE: edited(3)})
    loop.fix()
    loop.git(*undo)
    loop.pull.push({"notes.md": "Something else.\n"})
    ledger = loop.user.env["GH_ADDRESS_CR_STATE_DIR"]
    assert not loop.gate().passed
    loop.user.lose_ledger()
    assert "fix is gone" in str(loop.gate().verdict.blockers[0])

    elsewhere, loop.user.env["GH_ADDRESS_CR_STATE_DIR"] = loop.user.env["GH_ADDRESS_CR_STATE_DIR"], ledger
    again = loop.pull.push({FILE: edited(3, 4)})
    loop.fix()
    assert cited(thread)[-1] == again[:7] and len(thread.published_by("agent")) == 2 and loop.gate().passed
    loop.user.env["GH_ADDRESS_CR_STATE_DIR"] = elsewhere
    assert loop.gate().passed


def test_a_rebase_or_a_squash_undoes_nothing_and_is_compared_once(loop):
    loop.pull.add_thread(FILE, 3, "This may be None")
    loop.list()
    loop.pull.push({FILE: edited(3)})
    loop.fix()

    def compares():
        before = len(loop.user.twin.requests)
        assert loop.gate().passed
        return sum("/compare/" in request.path for request in loop.user.twin.requests[before:])

    assert compares() == 0
    loop.move_base({"other.py": "x = 1\n"})
    loop.pull.rebase()
    compares()
    loop.git("reset", "--soft", "main")
    loop.force("commit", "-q", "-m", "Squashed")
    compares()
    assert compares() == 0
    loop.user.lose_ledger()
    compares()


def test_a_commit_that_is_gone_is_not_compared(loop):
    thread = loop.pull.add_thread(FILE, 3, "This may be None")
    thread.comments[0].review.commit = "ab" * 20
    loop.list()
    loop.pull.push({FILE: edited(3)})
    loop.fix()
    assert "not compared" in thread.comments[-1].body
    loop.pull.push({FILE: source()})
    result = loop.gate()
    assert result.passed and "not compared" in " ".join(result.notes)


def test_a_review_is_about_the_head_at_which_it_was_first_seen(loop):
    review = loop.pull.add_review("CHANGES_REQUESTED", "Guard the loads.")
    loop.pull.comment("And say so in the notes.")
    loop.list()
    assert loop.refusal("C1 fix: Said so.") == "FIX_NOT_PUSHED"
    (loop.user.cwd / FILE).write_text(edited(3))
    review.commit = loop.force("commit", "-qa", "--amend", "--no-edit")
    assert len(loop.fix("R1,C1 fix: Guarded.").published) == 2


def test_a_restack_is_no_fix_unless_the_lower_layers_commit_is_named(loop):
    lower, upper = loop.pull.repo.add_stack({"low.py": source()}, {"up.py": source()})
    loop.user.target[1] = str(upper.number)
    thread = upper.add_thread("up.py", 3, "This may be None")
    loop.list()
    loop.git("checkout", "-q", lower.head)
    (loop.user.cwd / "low.py").write_text(edited(3))
    loop.git("commit", "-qa", "--amend", "--no-edit")
    fix = lower.take_branch()
    upper.rebase()
    assert loop.refusal() == "FIX_NOT_PUSHED"
    loop.fix(f"T1 fix@{fix[:7]}: Guarded below.")
    assert cited(thread) == [fix[:7]] and loop.gate().passed


def test_a_local_branch_follows_the_same_rules(loop):
    loop.user.run("comment", f"{FILE}:3", "This may be None.", target=False).ok()
    loop.user.target = [f"{loop.user.cwd.as_uri()}#...{loop.pull.head}"]
    loop.list()
    loop.move_base({"other.py": "x = 1\n"})
    loop.pull.rebase()
    assert loop.refusal() == "FIX_NOT_PUSHED"
    loop.pull.push({FILE: edited(3)})
    loop.fix()
    assert loop.gate().passed
    loop.git("reset", "-q", "--hard", "HEAD~")
    assert not loop.gate().passed


def test_git_is_run_no_more_often_for_more_commits(user, monkeypatch):
    loop, runs, run = Loop(user, user.cwd), [], api.Checkout.run
    monkeypatch.setattr(api.Checkout, "run", lambda *args, **more: runs.append(args) or run(*args, **more))
    counts = []
    for lines in (range(1, 3), range(10, 22)):
        threads = [user.pull.add_thread(FILE, line, "This may be None") for line in lines]
        fixes = [user.pull.push({FILE: edited(*range(1, line + 1))}) for line in lines]
        loop.list()
        runs.clear()
        loop.fix(f"{','.join(f'github-thread:{thread.node_id}' for thread in threads)} fix: Guarded.")
        counts.append(len(runs))
        assert [cited(thread) for thread in threads] == [[fix[:7]] for fix in fixes]
    assert counts[0] == counts[1]


def test_a_commit_that_has_been_undone_is_neither_accepted_nor_cited(loop):
    thread = loop.pull.add_thread(FILE, 3, "May be None")
    loop.list()
    undone = loop.pull.push({FILE: edited(3)})
    loop.pull.push({FILE: source()})
    other = loop.pull.push({BASE_FILE: "guard()\n"})
    assert loop.refusal(f"T1 fix@{undone}: Guarded.") == "COMMIT_NOT_NEW"
    loop.fix()
    assert cited(thread) == [other[:7]]


def test_a_commit_that_was_there_before_a_comment_is_no_fix_of_it(user):
    loop, old = Loop(user, user.cwd), user.pull.head_sha
    loop.list()
    user.pull.comment("Guard line 3.")
    fix = user.pull.push({FILE: edited(3)})
    loop.list()
    assert loop.refusal(f"C1 fix@{old}: Guarded.") == "COMMIT_NOT_NEW"
    assert loop.fix(f"C1 fix@{fix}: Guarded.").published


def test_a_review_first_read_after_a_force_push_can_be_fixed(user):
    loop, review = Loop(user, user.cwd), user.pull.add_review("CHANGES_REQUESTED", "Guard line 3.")
    (user.cwd / FILE).write_text(edited(3))
    review.at, review.commit = "2020-01-01T00:00:00Z", loop.force("commit", "-qa", "--amend", "--no-edit")
    loop.list()
    assert loop.fix(f"R1 fix@{review.commit}: Guarded.").published


def test_a_long_run_of_commits_costs_no_request_each(user, tmp_path):
    loop, thread = Loop(user, tmp_path), user.pull.add_thread(FILE, 3, "May be None")
    loop.list()
    user.pull.repo.commit(user.pull.head, {FILE: edited(3)})
    for _ in range(45):
        loop.git("commit", "-q", "--allow-empty", "-m", "Again")
    head, before = user.pull.take_branch(), len(user.twin.requests)
    assert loop.refusal(f"T1 fix@{user.pull.commits()[-2]}: Guarded.") == "COMMIT_NOT_NEW"
    loop.fix()
    assert cited(thread) == [head[:7]] and f"`{FILE}`" in thread.comments[-1].body
    assert len(user.twin.requests) - before < 20


def test_a_lower_layers_old_head_is_no_fix(user):
    lower, user.pull = user.pull.repo.add_stack({BASE_FILE: source()}, {FILE: source()})
    user.pull.add_thread(FILE, 3, "May be None")
    session = api.open_session(user.pull.repo.name, str(user.pull.number), app=api.App(env=user.env, cwd=user.cwd))
    api.address(session)
    with pytest.raises(api.Failure, match="nothing new"):
        api.answer(session, [api.Proposal("T1", "fix", "Guarded.", commits=(lower.head_sha,), validations=PASSED)])


def test_a_finding_that_a_run_closed_is_open_again_once_its_file_is_back(user):
    def lint(text):
        user.run("findings", "--input", "-", "--sync", "--source", "lint", "--format", "lines", stdin=text)

    lint(f"{FILE}:3: May be None")
    user.pull.push({FILE: edited(3)})
    lint("")
    user.pull.push({BASE_FILE: "guard()\n"})
    user.gate().ok()
    user.pull.push({FILE: source()})
    user.gate().fails(5, "FINAL_GATE_BLOCKING_LOCAL_ITEMS")


def test_words_edited_into_a_review_need_a_fix_of_their_own(user):
    loop, review = Loop(user, user.cwd), user.pull.add_review("CHANGES_REQUESTED", "Guard line 3.")
    loop.list()
    user.pull.push({FILE: edited(3)})
    loop.fix("R1 fix: Guarded.")
    review.body += " And line 9."
    loop.list()
    assert loop.refusal("R1 fix: That too.") == "FIX_NOT_PUSHED"
    user.pull.push({FILE: edited(3, 9)})
    assert loop.fix("R1 fix: That too.").published


def test_after_an_objection_to_our_reject_a_fix_needs_a_change_since_then(user):
    loop, thread = Loop(user, user.cwd), user.pull.add_thread(FILE, 3, "May be None")
    loop.list()
    before = user.pull.push({FILE: edited(3)})
    api.answer(loop.session(), api.parse_answers("T1 reject: It is never None."))
    user.pull.reply(thread, "It is, on the first call.")
    loop.list()
    assert loop.refusal() == "FIX_NOT_PUSHED"
    fix = user.pull.push({FILE: edited(3, 4)})
    assert loop.refusal(f"T1 fix@{before}: Guarded.") == "COMMIT_NOT_NEW"
    loop.fix()
    assert thread.comments[-1].body.startswith(f"Fixed in {fix[:7]}.")
    assert loop.gate().passed
