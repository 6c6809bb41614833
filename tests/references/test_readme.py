"""The README and the manual say what really happens."""

import re
import subprocess
import sys

import pytest

from harness import ROOT

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("skill/**/*.md")])


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (ROOT / page).read_text(), re.M | re.S)


def test_the_first_screen_is_the_demos_real_output():
    demo = subprocess.run([sys.executable, ROOT / "scripts/demo.py"], capture_output=True, text=True).stdout
    printed = iter(demo.splitlines())
    assert [line for line in blocks("README.md", "console")[0].splitlines() if line not in printed] == []
    assert demo.endswith("Final gate PASSED\n")


def test_the_loop_on_your_own_pull_request_runs_as_written(user):
    threads = user.threads(3)
    [block] = [block for block in blocks("README.md", "sh") if "final-gate" in block]
    address, _, answer, wait, gate = block.splitlines()
    assert user.shell(address).returncode == 5
    user.pull.push({"test_it.py": "def test_it():\n    assert 1 + 1 == 2\n"})
    user.shell(answer).ok()
    user.shell(wait).ok()
    user.shell(gate).ok()
    assert user.answered_once(*threads)


def test_the_manuals_answers_are_accepted(user):
    user.threads(5)
    user.pull.comment("Nice")
    user.run("address")
    lines = blocks("docs/loop.md", "text")[0].replace("1a2b3c4", user.push()[:7])
    done = user.answer(lines, flags=("--validation", "pytest")).ok()
    assert done.json["remaining"] == ["T5"]


def prose(page):
    return re.sub(r"^(```+).*?^\1$", "", page.read_text(encoding="utf-8"), flags=re.M | re.S)


def anchors(page):
    headings = re.findall(r"^#+ (.+)", prose(page), re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def leads_somewhere(page, path, anchor):
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors(target))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    links = re.findall(r"\]\(([^):#\s]*)#?([^):]*)\)", re.sub(r"`[^`\n]*`", "", prose(page)))
    assert [link for link in links if not leads_somewhere(page, *link)] == []


def test_the_readme_leads_to_every_page():
    readme = prose(ROOT / "README.md")
    assert [page.name for page in ROOT.glob("docs/*.md") if f"(docs/{page.name})" not in readme] == []
