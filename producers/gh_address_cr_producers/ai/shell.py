"""The model's tools as shell commands, for a caller with a sandbox. The docstrings are what the model is told."""

from collections.abc import Callable, Sequence
from pathlib import Path
from subprocess import CompletedProcess

from pydantic_ai import Tool, ToolFailed

from gh_address_cr.api import Failure
from gh_address_cr_producers.ai.cleaner import as_data, exact
from gh_address_cr_producers.ai.folder import Folder, Unreadable
from gh_address_cr_producers.ai.tools import MOST_OUTPUT


def shell_tools(execute: Callable[[Sequence[str], Path], CompletedProcess[bytes]], folder: Folder) -> list[Tool[None]]:
    def run(name: str, script: str, path: str, *arguments: str) -> str:
        """The model's words reach *script* only as its arguments."""
        try:
            place = f"./{folder.name(folder.locate(path))}".removesuffix("/.")
            argv = ["sh", "-c", f"({script}) 2>&1 | head -c {MOST_OUTPUT}", "sh", place, *arguments]
            output = execute(argv, folder.root).stdout
        except (Unreadable, Failure, ValueError, OSError) as error:
            raise ToolFailed(str(error)) from error
        more = "\n[Cut off here. Ask for less, or start further on.]" * (len(output) == MOST_OUTPUT)
        return as_data(name, (exact(output.decode(errors="replace")) or "[Nothing found.]") + more)

    def read(path: str, start_line: int = 1, line_count: int = 300) -> str:
        """Read lines of a file in the workspace, with their numbers."""
        lines = f"{max(start_line, 1)},{max(start_line, 1) + max(line_count, 1) - 1}p"
        return run("read", 'grep -nI "" "$1" | sed -n "$2"', path, lines)

    def list_folder(path: str = ".") -> str:
        """List a folder of the workspace. The names of folders end in a slash."""
        return run("list", 'ls -Ap "$1"', path)

    def search(text: str, path: str = ".") -> str:
        """Find the lines that hold this literal text, in any letter case, in a file or under a folder."""
        # The dot keeps the sandbox from taking the text for a file to mount.
        return run("search", 'grep -rnHIiF -e "${2#.}" "$1" | cut -c 3-400', path, f".{text}")

    return [Tool(read), Tool(list_folder, name="list"), Tool(search)]
