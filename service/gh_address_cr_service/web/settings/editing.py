"""Changes one repository in the config file's text. What was not changed stays as it was written."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from io import StringIO
from typing import Any

import tomlkit

from gh_address_cr_service.web.settings.forms import RepositoryForm, Values, changes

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


def edited(text: str, index: int | None, before: RepositoryForm, after: RepositoryForm | None) -> str:
    """*text* is a valid config. With no *index* the repository is new, and with no *after* it is removed."""
    ended = text if text.endswith("\n") or not text else f"{text}\n"
    sections = list(_sections(ended))
    if inline := next((each for each in sections if not each.header and "repository" in each.table), None):
        _edit_inline(inline.table["repository"], index, before, after)
    else:
        _edit_sections(sections, index, before, after)
    result = _with_comments("".join(each.document.as_string() for each in sections), ended)
    return result if ended == text else result.removesuffix("\n")


def with_endings_of(original: str, text: str) -> str:
    """*text* with the byte order mark of *original*, and with its ending on each line that they share."""
    mark = "\ufeff" * original.startswith("\ufeff")
    old, new = (list(StringIO(each, newline="")) for each in (original.removeprefix(mark), text))
    usual = "\r\n" if 2 * original.count("\r\n") > original.count("\n") else "\n"
    lines = [line.replace("\n", usual) for line in new]
    matcher = SequenceMatcher(None, [line.replace("\r\n", "\n") for line in old], new, autojunk=False)
    for old_start, new_start, size in matcher.get_matching_blocks():
        lines[new_start : new_start + size] = old[old_start : old_start + size]
    return mark + "".join(lines)


def _edit_sections(
    sections: list[_Section], index: int | None, before: RepositoryForm, after: RepositoryForm | None
) -> None:
    if index is None:
        sections.append(_written(_REPOSITORY, {}))
    own = [each for each in sections if each.header == _REPOSITORY][-1 if index is None else index]
    is_inline = "lane" in own.table
    lanes = [each for each in sections[sections.index(own) :] if each.header == _LANE]
    lanes = [] if is_inline else lanes[: len(before.lanes)]
    if not after:
        sections[:] = [each for each in sections if each not in (own, *lanes)]
        return
    _set(own.table, changes({} if index is None else before.values(), after.values()))
    if is_inline:
        _edit_inline_lanes(own.table, before, after)
        return
    gone, added = _edit_lanes([each.table for each in lanes], before, after)
    end = sections.index([own, *lanes][-1]) + 1
    sections[end:end] = [_written(_LANE, values) for values in added]
    for position in gone:
        sections.remove(lanes[position])


def _edit_inline(repositories: Any, index: int | None, before: RepositoryForm, after: RepositoryForm | None) -> None:
    if not after:
        del repositories[index]
        return
    if index is None:
        repositories.append(tomlkit.inline_table())
    own = repositories[-1 if index is None else index]
    _set(own, changes({} if index is None else before.values(), after.values()))
    _edit_inline_lanes(own, before, after)


def _edit_inline_lanes(repository: Any, before: RepositoryForm, after: RepositoryForm) -> None:
    gone, added = _edit_lanes(repository.get("lane", []), before, after)
    if added and "lane" not in repository:
        repository["lane"] = tomlkit.array()
    for values in added:
        _set(table := tomlkit.inline_table(), values)
        repository["lane"].append(table)
    for position in reversed(gone):
        del repository["lane"][position]


def _edit_lanes(tables: Sequence[Any], before: RepositoryForm, after: RepositoryForm) -> tuple[list[int], list[Values]]:
    """Change those that stay. It returns the places of those that go, and the keys of each new one."""
    posted, gone = {lane.was: lane for lane in after.lanes if lane.was}, []
    for position, (table, old) in enumerate(zip(tables, before.lanes, strict=True)):
        if new := posted.pop(old.was, None):
            _set(table, changes(old.values(), new.values()))
        else:
            gone.append(position)
    return gone, [changes({}, lane.values()) for lane in after.lanes if not lane.was or lane.was in posted]


def _set(table: Any, values: Values) -> None:
    for key, value in values.items():
        if value is None:
            table.pop(key, None)
        elif isinstance(table.get(key), list):
            _set_entries(table[key], value)
        else:
            table[key] = value


def _set_entries(array: Any, entries: list[str]) -> None:
    """One by one, so that the others keep their lines, quotes and comments."""
    for kind, start, end, new_start, new_end in reversed(SequenceMatcher(None, array.unwrap(), entries).get_opcodes()):
        if kind != "equal":
            for entry in reversed(entries[new_start:new_end]):
                array.insert(end, entry)
            for position in reversed(range(start, end)):
                del array[position]


def _sections(text: str) -> Iterator[_Section]:
    blocks: list[list[str]] = [[]]
    for line in _LINE.finditer(text):
        if line[0].lstrip().startswith("["):
            blocks.append([])
        blocks[-1].append(line[0])
    for lines in blocks:
        end = max((n for n, line in enumerate(lines, 1) if line.strip()[:1] not in ("", "#")), default=0)
        yield from (_Section("".join(part)) for part in (lines[:end], lines[end:]))


def _written(header: tuple[str, ...], values: Values) -> _Section:
    return _Section(f"\n[[{'.'.join(header)}]]\n{tomlkit.dumps(values)}")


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
