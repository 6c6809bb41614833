"""A pull request as it was at an earlier head, and its commits."""

import re
from collections.abc import Mapping

import attrs

from gh_address_cr.model.diff import changed_file, sections
from gh_address_cr.model.forge import ChangedFile

_MODE = re.compile(r"^new (?:file )?mode (\d+)", re.M)
_BLOB = re.compile(r"^index \w+\.\.(\w{7})", re.M)


@attrs.frozen(kw_only=True)
class Commit:
    """`files` are against its first parent. `parents` is empty where they are not known."""

    id: str
    parents: tuple[str, ...] = ()
    files: tuple[ChangedFile, ...] = ()

    @property
    def is_merge(self) -> bool:
        return len(self.parents) > 1

    @property
    def paths(self) -> list[str]:
        return [path for file in self.files for path in (file.old_path, file.path) if path]


@attrs.frozen(kw_only=True)
class Revision:
    """The pull request's own diff when one commit was its head."""

    base: str  # The commit that `files` are against.
    commits: tuple[str, ...]
    files: tuple[ChangedFile, ...]
    stamps: Mapping[str, str] = attrs.Factory(dict)  # By path: what no patch shows, such as a binary file's hash.
    complete: bool = True  # False if the forge left out files, or their content.


def revision_of(diff: str, *, base: str, commits: tuple[str, ...]) -> Revision:
    """From git's unified diff."""
    files, stamps = [], {}
    for section in sections(diff):
        files.append(file := changed_file(section))
        header = section.partition("\n@@ ")[0]
        stamps[file.path] = " ".join(_MODE.findall(header) + ([] if file.patch else _BLOB.findall(header)))
    return Revision(base=base, commits=commits, files=tuple(files), stamps=stamps)
