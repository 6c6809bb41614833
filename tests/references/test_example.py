"""Runs docs/example.md on the stand-in GitHub. What other people and machines do between its blocks is here."""

import re

from harness import ROOT, User
from standins.github import Check, actions_log

PAGE = (ROOT / "docs/example.md").read_text(encoding="utf-8")
CLIENT = """\
import time

RETRIES = 3


def fetch(get, url):
    for attempt in range(RETRIES):
        try:
            return get(url)
        except Exception:
            time.sleep(2**attempt / 100)
"""
FIXED = CLIENT.replace("Exception", "ConnectionError") + "    return get(url)\n"
TEST = "from client import fetch\n\n\ndef test_fetch():\n    assert fetch(str.upper, 'a') == 'A'\n"
LINT = "client.py:6:5: D103 Missing docstring in public function\nFound 1 error."


def pattern(line):
    """Commits, the stand-in's host and its ids differ from run to run."""
    varying = r"\b[0-9a-f]{7}\b|github\.com|(?<=runs/)\d+|(?<=job/)\d+|…"
    return ".+".join(map(re.escape, re.split(varying, line)))


def follow(user, block, exit_code=0):
    """Each line that the page shows must be printed, and in that order."""
    for step in re.split(r"^\$ ", block, flags=re.M)[1:]:
        command, shown = re.fullmatch(r"((?:.*\\\n)*.*)\n((?s:.*))", step).groups()
        done = user.shell(command)
        assert done.returncode == exit_code, done
        printed = iter(done.stdout.splitlines())
        for line in shown.splitlines():
            assert line in ("", "…") or any(re.fullmatch(pattern(line), each) for each in printed), (line, done)


def test_the_worked_example_prints_what_the_page_shows(twin, repo):
    repo.commit("main", {".gh-address-cr.toml": 'run = "pytest -q"\n', "NEWS.md": "# News\n"})
    repo.required_checks, repo.required_approvals = ["lint"], 1
    files = {"client.py": CLIENT, "NEWS.md": "# News\n- Downloads are retried.\n"}
    pull = repo.add_pull(files, title="Retry failed downloads", head="retry")
    review = pull.add_review("CHANGES_REQUESTED")
    suggestion = "This also swallows bugs.\n```suggestion\n        except ConnectionError:\n```"
    threads = [
        pull.add_thread("client.py", 11, "[P1] After the last try this returns None, with no error.", review=review),
        pull.add_thread("client.py", 10, suggestion, review=review),
        pull.add_thread("client.py", 3, "Could callers choose the number of tries?", review=review),
    ]
    pull.checks.append(Check("lint"))
    user = User(twin, pull)
    blocks = iter(re.findall(r"^```console\n(.*?)^```$", PAGE, re.M | re.S))

    follow(user, next(blocks), exit_code=5)  # address
    follow(user, next(blocks))  # apply
    pull.push({"client.py": FIXED, "test_client.py": TEST}, "Let the last error through")
    pull.checks.append(Check("lint", "IN_PROGRESS"))
    follow(user, next(blocks))  # answer
    assert user.answered_once(*threads) and pull.review_requests == ["reviewer"]

    pull.checks[:] = [Check("lint", "FAILURE", log=actions_log(("ruff check .", LINT), failed=0))]
    follow(user, next(blocks), exit_code=5)  # wait: the build is red
    pull.push({"client.py": FIXED.replace("url):\n", 'url):\n    """Try again if the connection fails."""\n', 1)})
    pull.checks.append(Check("lint"))
    repo.commit("main", {"NEWS.md": "# News\n- Uploads are faster.\n"})
    repo.git("switch", "--quiet", "retry")
    follow(user, next(blocks), exit_code=5)  # wait: a conflict

    repo.git("merge", "--quiet", "--no-edit", "--strategy=ours", "main")
    pull.push({"NEWS.md": "# News\n- Uploads are faster.\n- Downloads are retried.\n"}, "Merge main")
    pull.checks.append(Check("lint"))
    follow(user, next(blocks))  # wait, and the gate
    pull.add_review("APPROVED")
    follow(user, next(blocks))  # mergeable
    pull.state = "MERGED"
    follow(user, next(blocks))
    assert next(blocks, None) is None
