"""`go test`, which prints what a test logs before it says whether the test failed."""

import re
from collections import defaultdict

from gh_address_cr_producers.formats.text.engines import Taken, failed_test
from gh_address_cr_producers.formats.text.layout import Layout
from gh_address_cr_producers.formats.text.log import Log
from gh_address_cr_producers.formats.tree import Tree

GO_TEST = Layout(name="go-test", tools="`go test`", cues=("=== RUN ", "--- FAIL: "))
_ABOUT_A_TEST = re.compile(r"(?:=== (?:RUN|CONT|NAME|PAUSE)| *+--- (?P<result>FAIL|PASS|SKIP):) ++(?P<test>\S++)")
_END_OF_PACKAGE = re.compile(r"(?:ok|FAIL|PASS)(?:\s|$)")


class GoTestEngine:
    def __init__(self, log: Log, tree: Tree) -> None:
        self._rows, self._tree = log.rows, tree

    def take(self, index: int) -> Taken | None:
        if not _ABOUT_A_TEST.match(self._rows[index]):
            return None
        logged: dict[str, list[str]] = defaultdict(list)
        results: dict[str, str | None] = {}
        test = ""
        while index < len(self._rows) and not _END_OF_PACKAGE.match(row := self._rows[index]):
            if about := _ABOUT_A_TEST.match(row):
                test = about["test"]
                results[test] = about["result"] or results.get(test)
            else:
                logged[test].append(row)
            index += 1
        # A test with no result hung or crashed. One that only holds a failed subtest adds nothing.
        failed = [name for name, result in results.items() if result in ("FAIL", None)]
        parents = {name.rpartition("/")[0] for name in failed}
        own = (name for name in failed if logged[name] or name not in parents)
        return Taken([failed_test({"message": name}, logged[name], self._tree) for name in own], index)
