"""Writes all that a model may read about a change into one folder: the same bytes for the same input."""

import json
import shutil
from collections.abc import Mapping
from pathlib import Path
from urllib.parse import quote

import attrs

from gh_address_cr.api import Comment, Failure, Snapshot, Source, Thread, without_markers, write_inside
from gh_address_cr_producers.ai.cleaner import clean, exact
from gh_address_cr_producers.ai.folder import Folder

SOURCE = "source"


@attrs.frozen(kw_only=True)
class Workspace:
    root: Path
    diff_folder: str  # Relative to the root.
    no_source: str | None = None  # Why `source/` is absent.

    @property
    def folder(self) -> Folder:
        return Folder(self.root, default=SOURCE)

    @property
    def head(self) -> Folder:
        return Folder(self.root / SOURCE)

    @property
    def has_source(self) -> bool:
        return self.no_source is None


def prepare_workspace(source: Source, root: Path, instructions: Mapping[str, str]) -> Workspace:
    """Fill the empty folder *root*. *instructions* are texts by file name."""
    snapshot, diff = source.snapshot, source.diff
    public = snapshot.public()
    diff_folder = f"preview-diffs/{quote(diff.id, safe='')}"
    lines = exact(diff.text).removesuffix("\n").split("\n") if diff.text else []
    files = {
        "metadata.json": _json(_metadata(source)),
        "description.md": f"# {clean(snapshot.change.title)}\n\n{clean(snapshot.change.description)}\n",
        "ci.json": _json(_checks(snapshot)),
        **{f"agent/{name}": f"{text}\n" for name, text in instructions.items()},
        f"{diff_folder}/diff/numbered.diff": "".join(f"{number}: {line}\n" for number, line in enumerate(lines, 1)),
        f"{diff_folder}/comments/inline.json": _json([_thread(thread) for thread in public.threads]),
        f"{diff_folder}/comments/general.json": _json(_conversation(public)),
    }
    (root / "agent").mkdir(parents=True, exist_ok=True)
    for path, text in files.items():
        write_inside(root, path, text.encode())
    return Workspace(root=root, diff_folder=diff_folder, no_source=_export(source, root / SOURCE))


def said(comment: Comment) -> str:
    return clean(without_markers(comment.body))


def _export(source: Source, folder: Path) -> str | None:
    folder.mkdir()
    try:
        source.export(source.snapshot.change.head, folder)
    except (Failure, OSError) as error:
        shutil.rmtree(folder, ignore_errors=True)  # Half a tree would pass for a whole one.
        return str(error)
    return None


def _json(value: object) -> str:
    return json.dumps(value, indent=2, ensure_ascii=False) + "\n"


def _metadata(source: Source) -> dict[str, object]:
    change = source.snapshot.change
    return {
        "provider": change.target.repository.provider,
        "url": change.target.url,
        "title": clean(change.title),
        "author": change.author,
        "draft": change.is_draft,
        "labels": [clean(label) for label in change.labels],
        "base": {"branch": exact(change.base_ref), "commit": change.base},
        "head": {"branch": exact(change.head_ref), "commit": change.head},
        "preview_diff_id": source.diff.id,
        "files": [
            {"path": exact(file.path), "status": file.status, "additions": file.additions, "deletions": file.deletions}
            for file in source.diff.files
        ],
    }


def _checks(snapshot: Snapshot) -> dict[str, object]:
    runs = sorted((clean(check.name), check.state) for check in snapshot.checks.runs)
    return {
        "checks": [{"name": name, "state": state} for name, state in runs],
        "complete": snapshot.checks.unreadable is None,
    }


def _comment(comment: Comment) -> dict[str, object]:
    return {"author": comment.author, "body": said(comment)}


def _thread(thread: Thread) -> dict[str, object]:
    return {
        "path": exact(thread.path),
        "line": thread.line,
        "resolved": thread.resolved,
        "outdated": thread.outdated,
        "comments": [_comment(comment) for comment in thread.comments],
    }


def _conversation(snapshot: Snapshot) -> dict[str, object]:
    return {
        "reviews": [{"state": review.state, **_comment(review.comment)} for review in snapshot.reviews],
        "comments": [_comment(comment) for comment in snapshot.comments],
    }
