"""Each family of format, recognised and taken into an empty session, at a usual size and at ten times that.

MCP has no tool that takes findings.
"""

import json

from findings import FILES, as_json, as_lines, as_sarif, ingest, places, with_modules
from measuring import start_afresh, through_api

from harness import PROGRAM
from standins.github import GitHubTwin

USUAL = 1000
REVIEW = """
settings = api.ReviewSettings(options={"data": open(sys.argv[1], "rb").read()}, offline=True)
api.review(session, ["input"], settings)
print(len(session.view().items))
""".strip()


def as_rdjsonl(count):
    rows = (
        {"message": text, "location": {"path": path, "range": {"start": {"line": line}}}}
        for path, line, text in places(count)
    )
    return "\n".join(map(json.dumps, rows))


def as_pylint(count):
    kind = {"type": "warning", "symbol": "maybe-none", "message-id": "W0001"}
    return json.dumps([{"path": path, "line": line, "message": text, **kind} for path, line, text in places(count)])


def as_checkstyle(count):
    rows = (
        f'<file name="{path}"><error line="{line}" severity="error" message="{text}"/></file>'
        for path, line, text in places(count)
    )
    return f"<checkstyle>{''.join(rows)}</checkstyle>"


def as_junit(count):
    rows = (
        f'<testcase name="test_{n}" file="{path}" line="{line}"><failure message="{text}"/></testcase>'
        for n, (path, line, text) in enumerate(places(count))
    )
    return f"<testsuite>{''.join(rows)}</testsuite>"


def as_rustc(count):
    return "".join(f"warning: {text}\n --> {path}:{line}:1\n  |\n\n" for path, line, text in places(count))


def as_diff(count):
    def patch(path):
        lines = range(1, 2 * count // FILES, 2)
        hunks = (f"@@ -{n} +{n} @@\n-value_{n} = load({n}, 0)\n+value_{n} = None\n" for n in lines)
        return f"--- a/{path}\n+++ b/{path}\n{''.join(hunks)}"

    return "".join(patch(path) for path, _, _ in places(FILES))


FAMILIES = {
    "Review JSON": as_json,
    "SARIF": as_sarif,
    "rdjsonl": as_rdjsonl,
    "A tool's JSON (Pylint)": as_pylint,
    "XML (Checkstyle)": as_checkstyle,
    "Test reports (JUnit)": as_junit,
    "Lines": as_lines,
    "Blocks of text (rustc)": as_rustc,
    "A formatter's diff": as_diff,
}


def measure(user, write, count):
    (file := user.twin.folder / "findings").write_text(write(count), encoding="utf-8")
    seconds, _ = ingest(user, PROGRAM, file, count)
    start_afresh(user)
    cost = through_api(user, REVIEW, file)
    assert int(cost.stdout) == count
    return f"{seconds:.2f} s | {cost.seconds:.2f} s"


if __name__ == "__main__":
    sizes = (USUAL, 10 * USUAL)
    print(f"| Format | {' | '.join(f'CLI, {n:,} | API, {n:,}' for n in sizes)} |\n|---|---|---|---|---|")
    with GitHubTwin() as twin:
        user = with_modules(twin)
        for name, write in FAMILIES.items():
            print(f"| {name} | {' | '.join(measure(user, write, count) for count in sizes)} |", flush=True)
