"""All that a model can do: read, list and search one folder. The docstrings are what the model is told."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import wraps

from pydantic_ai import Tool, ToolFailed

from gh_address_cr_producers.ai.cleaner import as_data, exact
from gh_address_cr_producers.ai.folder import Folder, Unreadable

MOST_OUTPUT = 20_000  # Characters in one result.
_LONGEST_LINE = 2_000
_LONGEST_MATCH = 300


def file_tools(folder: Folder) -> list[Tool[None]]:
    def read(path: str, start_line: int = 1, line_count: int = 300) -> Iterator[str]:
        """Read lines of a file in the workspace, with their numbers."""
        lines, start = folder.lines(folder.locate(path)), max(start_line, 1)
        for number, line in enumerate(lines[start - 1 : start - 1 + max(line_count, 1)], start):
            yield f"{number}: {_clipped(line, _LONGEST_LINE)}"
        yield f"[The file has {len(lines)} lines.]"

    def list_folder(path: str = ".") -> Iterator[str]:
        """List a folder of the workspace. The names of folders end in a slash."""
        if not (place := folder.locate(path)).is_dir():
            raise Unreadable("That is not a folder.")
        for entry in sorted(place.iterdir()):
            if not entry.is_symlink():
                yield exact(folder.name(entry)) + "/" * entry.is_dir()

    def search(text: str, path: str = ".") -> Iterator[str]:
        """Find the lines that hold this literal text, in any letter case, in a file or under a folder."""
        wanted = text.lower()
        for file in folder.files(folder.locate(path)):
            with suppress(Unreadable):
                if wanted in folder.text(file).lower():
                    for number, line in enumerate(folder.lines(file), 1):
                        if wanted in line.lower():
                            yield f"{exact(folder.name(file))}:{number}: {_clipped(line, _LONGEST_MATCH)}"

    return [_tool("read", read), _tool("list", list_folder), _tool("search", search)]


def _tool(name: str, produce: Callable[..., Iterable[str]]) -> Tool[None]:
    @wraps(produce)
    def run(**arguments: object) -> str:
        try:
            return as_data(name, _bounded(produce(**arguments)))
        except Unreadable as error:
            raise ToolFailed(str(error)) from error

    return Tool(run, name=name, takes_ctx=False)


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
