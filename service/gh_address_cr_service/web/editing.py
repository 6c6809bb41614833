"""Changes one repository in the config file's text. What was not changed stays as it was written."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import Any

import tomlkit

from gh_address_cr_service.web.forms import RepositoryForm, Values, changes

_STRING = r'''"""(?:[^"\\]|\\.|"(?!""))*+"{3,5}|\'\'\'.*?'{3,5}|"(?:[^"\\]|\\.)*+"|'[^']*+\''''
_LINE = re.compile(rf"(?:{_STRING}|[^#\n])*+(?P<comment>#[^\n]*+)?\n?", re.S)
_REPOSITORY, _LANE = ("repository",), ("repository", "lane")


class _Section:
    """A header and its keys, or the comments between two such. Given a whole file, tomlkit would regroup its tables."""

    def __init__(self, text: str) -> None:
        self.document = tomlkit.parse(text)
        self.table: Any = self.document
        self.header: tuple[str, ...] = ()
        if text.lstrip().startswith("[["):
            found = self.table["repository"]
            self.header, self.table = (_REPOSITORY, found[0]) if isinstance(found, list) else (_LANE, found["lane"][0])

    def set(self, values: Values) -> None:
        for key, value in values.items():
            if value is None:
                self.table.pop(key, None)
            else:
                self.table[key] = value


def edited(text: str, index: int | None, before: RepositoryForm, after: RepositoryForm | None) -> str:
    """*text* is a valid config. With no *index* the repository is new, and with no *after* it is removed."""
    sections = list(_sections(text := text if text.endswith("\n") or not text else f"{text}\n"))
    if index is None:
        sections += _written(_REPOSITORY, [{}])
    own = [each for each in sections if each.header == _REPOSITORY][-1 if index is None else index]
    lanes = [each for each in sections[sections.index(own) :] if each.header == _LANE][: len(before.lanes)]
    gone = [own, *lanes]
    if after:
        own.set(changes({} if index is None else before.values(), after.values()))
        posted, gone = {lane.was: lane for lane in after.lanes if lane.was}, []
        for section, old in zip(lanes, before.lanes, strict=True):
            if new := posted.pop(old.was, None):
                section.set(changes(old.values(), new.values()))
            else:
                gone.append(section)
        added = [changes({}, lane.values()) for lane in after.lanes if not lane.was or lane.was in posted]
        end = sections.index([own, *lanes][-1]) + 1
        sections[end:end] = _written(_LANE, added)
    return _with_comments("".join(each.document.as_string() for each in sections if each not in gone), text)


def _sections(text: str) -> Iterator[_Section]:
    """Repositories and lanes that are listed inline get headers."""
    blocks: list[list[str]] = [[]]
    for line in _LINE.finditer(text):
        if line[0].lstrip().startswith("["):
            blocks.append([])
        blocks[-1].append(line[0])
    for lines in blocks:
        end = max((n for n, line in enumerate(lines, 1) if line.strip()[:1] not in ("", "#")), default=0)
        yield (section := _Section("".join(lines[:end])))
        for header in (_REPOSITORY, _LANE):
            if section.header == header[:-1] and header[-1] in section.table:
                yield from _written(header, section.table.pop(header[-1]).unwrap())
        yield _Section("".join(lines[end:]))


def _written(header: tuple[str, ...], tables: Sequence[Values]) -> Iterator[_Section]:
    for table in tables:
        plain = {key: value for key, value in table.items() if key != "lane"}
        yield _Section(f"\n[[{'.'.join(header)}]]\n{tomlkit.dumps(plain)}")
        yield from _written(_LANE, table.get("lane", ()))


def _with_comments(new: str, old: str) -> str:
    """Put back each comment that went with a removed key, entry or table, on a line of its own where it stood."""
    before, after = list(_LINE.finditer(old)), list(_LINE.finditer(new))
    lost = Counter(line["comment"] for line in before) - Counter(line["comment"] for line in after)
    lines = []
    matcher = SequenceMatcher(None, [line[0] for line in before], [line[0] for line in after])
    for kind, start, end, new_start, new_end in matcher.get_opcodes():
        for comment in (line["comment"] for line in before[start:end] if kind != "equal"):
            if comment and lost[comment] > 0:
                lost[comment] -= 1
                lines.append(f"{comment}\n")
        lines += (line[0] for line in after[new_start:new_end])
    return "".join(lines)
