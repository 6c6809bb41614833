"""Semgrep's text, which gives a file, then a rule and its message, then the code of each match."""

import re

from gh_address_cr_producers.formats.entry import Entry
from gh_address_cr_producers.formats.text.engines import Taken
from gh_address_cr_producers.formats.text.layout import Layout
from gh_address_cr_producers.formats.text.log import Log

SEMGREP = Layout(name="semgrep", tools="Semgrep", cues=("\u2771 ",))
_FILE = re.compile(r" {2,4}(?P<path>[^\s\u276f\u2771].*)")
_RULE = re.compile(r" ++(?P<arrows>\u276f{0,3}\u2771) (?P<rule>\S++)")
_CODE = re.compile(r" ++(?:(?P<line>\d{1,9})|\S*?)┆")
_UNDER_A_RULE = " " * 6
_LEVELS = ("info", "warning", "error", "critical")  # By the number of arrows.


class SemgrepEngine:
    def __init__(self, log: Log) -> None:
        self._rows = log.rows
        self._path = ""

    def take(self, index: int) -> Taken | None:
        if not (rule := _RULE.fullmatch(self._rows[index])):
            return None
        if index and (file := _FILE.fullmatch(self._rows[index - 1])):
            self._path = file["path"]
        words: list[str] = []
        starts: list[int] = []
        is_in_a_match = False
        end = index + 1
        while end < len(self._rows) and self._is_inside(row := self._rows[end]):
            code = _CODE.match(row)
            if code and code["line"] and not is_in_a_match:
                starts.append(int(code["line"]))
            elif not (code or starts or row.lstrip().startswith("\u2770")):
                words += row.split()
            is_in_a_match = bool(code and code["line"]) or (is_in_a_match and bool(row) and not code)
            end += 1
        if not (self._path and starts):
            return None
        message, level = " ".join(words), _LEVELS[len(rule["arrows"]) - 1]
        entries = [
            Entry(message=message, path=self._path, line=line, level=level, rule=rule["rule"]) for line in starts
        ]
        return Taken(entries, end)

    @staticmethod
    def _is_inside(row: str) -> bool:
        return (not row or row.startswith(_UNDER_A_RULE)) and not _RULE.fullmatch(row)
