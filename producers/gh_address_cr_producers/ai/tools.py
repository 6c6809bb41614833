"""All that a model can do: read, list and search one folder. The docstrings are what the model is told."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from pydantic_ai import Tool, ToolFailed

from gh_address_cr_producers.ai.cleaner import as_data, exact
from gh_address_cr_producers.ai.folder import Folder, Unreadable

MOST_OUTPUT = 20_000  # Characters in one result.
_LONGEST_LINE = 2_000
_LONGEST_MATCH = 300


def file_tools(folder: Folder) -> list[Tool[None]]:
    def read(path: str, start_line: int = 1, line_count: int = 300) -> str:
        """Read lines of a file in the workspace, with their numbers."""
        return _result("read", _lines(folder, path, max(start_line, 1), max(line_count, 1)))

    def list_folder(path: str = ".") -> str:
        """List a folder of the workspace. The names of folders end in a slash."""
        return _result("list", _entries(folder, path))

    def search(text: str, path: str = ".") -> str:
        """Find the lines that hold this literal text, in any letter case, in a file or under a folder."""
        return _result("search", _matches(folder, path, text.lower()))

    return [Tool(read), Tool(list_folder, name="list"), Tool(search)]


def _lines(folder: Folder, path: str, start: int, count: int) -> Iterator[str]:
    lines = folder.lines(folder.locate(path))
    for number, line in enumerate(lines[start - 1 : start - 1 + count], start):
        yield f"{number}: {_clipped(line, _LONGEST_LINE)}"
    yield f"[The file has {len(lines)} lines.]"


def _entries(folder: Folder, path: str) -> Iterator[str]:
    if not (place := folder.locate(path)).is_dir():
        raise Unreadable("That is not a folder.")
    for entry in sorted(place.iterdir()):
        if not entry.is_symlink():
            yield exact(folder.name(entry)) + "/" * entry.is_dir()


def _matches(folder: Folder, path: str, wanted: str) -> Iterator[str]:
    for file in folder.files(folder.locate(path)):
        with suppress(Unreadable):
            if wanted in folder.text(file).lower():
                for number, line in enumerate(folder.lines(file), 1):
                    if wanted in line.lower():
                        yield f"{exact(folder.name(file))}:{number}: {_clipped(line, _LONGEST_MATCH)}"


def _result(tool: str, lines: Iterable[str]) -> str:
    try:
        return as_data(tool, _bounded(lines))
    except Unreadable as error:
        raise ToolFailed(str(error)) from error


def _bounded(lines: Iterable[str]) -> str:
    kept, size = [], 0
    for line in lines:
        size += len(line) + 1
        if size > MOST_OUTPUT:
            kept.append("[Cut off here. Ask for less, or start further on.]")
            break
        kept.append(line)
    return "\n".join(kept) or "[Nothing found.]"


def _clipped(line: str, length: int) -> str:
    return line if len(line) <= length else f"{line[:length]} [{len(line) - length} more characters]"
