"""`comment`: an engineer's review of a local branch."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

import click

from gh_address_cr.api import Checkout, Failure, Session, bad_input, changed_file, defuse, redact, sections
from gh_address_cr.cli.kit import Invocation, pass_invocation, target_argument
from gh_address_cr_local.branch import follow_in
from gh_address_cr_local.notes import TOOL, Note, NoteThread
from gh_address_cr_local.provider import LocalProvider

_PLACE = re.compile(r"(?P<path>.+?):(?:(?P<start>\d+)-)?(?P<line>\d+)")


@click.command()
@target_argument("[local:BASE] PATH:LINE|ALIAS TEXT")
@pass_invocation
def comment(invocation: Invocation, words: Sequence[str]) -> None:
    """Open a thread on this branch, or reply to one, which reopens it.

    \b
    Example:
      gh-address-cr comment src/app.py:12 'load() can return None.'
      gh-address-cr comment T1 'It still fails on empty input.'
    """
    if len(words) not in (2, 3) or not words[-1].strip():
        raise click.UsageError("Give a place and one quoted text, as in: comment src/app.py:12 'Why 1?'")
    *target, place, text = words
    session = invocation.open(target or ([] if invocation.pr else ["local"]))
    checkout, provider = session.app.context.checkout, session.provider
    if not isinstance(provider, LocalProvider) or not checkout:
        raise bad_input(
            "INVALID_ARGUMENTS", "`comment` works on a local branch.", "Run it in the checkout, with no target."
        )
    view = session.read()
    name = checkout.query("config", "user.name")
    note = Note(author=name if name and name != TOOL else "reviewer", body=defuse(redact(text.strip())))
    with provider.notes(session.target).editing() as notes:
        if re.fullmatch(r"[tf]\d+|local-(thread|finding):\w+", place, re.I):
            replied = view.item(place).thread
            thread = next((each for each in notes.threads if replied and each.id == replied.id), None)
            if not thread:
                raise bad_input("INVALID_ARGUMENTS", f"{place} has no thread.", "Comment on PATH:LINE instead.")
            thread.notes.append(note)
            thread.resolved_by = None
        else:
            notes.threads.append(thread := _new_thread(session, checkout, view.snapshot.change.head, place, note))
    document = {
        "status": "COMMENT_ADDED",
        "repo": session.target.repository.name,
        "pr_number": session.target.number,
        "item_id": f"local-thread:{thread.id}",
        "path": thread.path,
        "line": thread.line,
    }
    invocation.emit(document, f"{session.target}: commented on {thread.path}:{thread.line}.")


def _new_thread(session: Session, checkout: Checkout, head: str, place: str, note: Note) -> NoteThread:
    found = _PLACE.fullmatch(place)
    if not found:
        raise _misplaced(f"{place!r} is no place.", "Write PATH:LINE, or PATH:FIRST-LAST.")
    typed = found["path"].replace("\\", "/")
    from_here = Path(os.path.relpath(session.app.context.cwd / typed, checkout.root)).as_posix()
    files = checkout.read_files(head, [from_here, typed])
    path = from_here if from_here in files else typed
    if path not in files:
        raise _misplaced(f"The branch has no file {typed}.", "Check its spelling and letter case, or commit it first.")
    # The user counts lines in the work tree, and a thread counts them at the head.
    edits = sections(checkout.diff("-R", "-U0", "--inter-hunk-context=0", head, "--", f":(literal){path}"))
    edited = changed_file(edits[0]) if edits else None
    first, last = (follow_in(edited, int(number)) for number in (found["start"] or found["line"], found["line"]))
    if first is None or last is None:
        raise _misplaced(f"{place} is not committed.", "Commit it first.")
    if not 1 <= first <= last <= (count := len(files[path].removesuffix(b"\n").split(b"\n"))):
        raise _misplaced(f"{path} has the lines 1 to {count}.", "Name one of them, or a range from first to last.")
    return NoteThread(path=path, line=last, start_line=first if first < last else None, commit=head, notes=[note])


def _misplaced(message: str, remedy: str) -> Failure:
    return bad_input("INVALID_PLACE", message, remedy)
