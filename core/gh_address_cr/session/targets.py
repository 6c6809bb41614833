"""The one rule by which every command finds its pull request."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain
from typing import NamedTuple

from gh_address_cr.model.names import Repository, Target
from gh_address_cr.support.errors import BAD_INPUT, Failure, FailureKind, bad_input
lazy from gh_address_cr.ledger.index import Index
lazy from gh_address_cr.model.forge import Change
lazy from gh_address_cr.model.kinds import KINDS
lazy from gh_address_cr.plugins.providers import ConnectsEarly, ListsChanges
lazy from gh_address_cr.session.app import App
lazy from gh_address_cr.support.git import Checkout

_NAME_IT = "Name one: `OWNER/REPO NUMBER`, a URL, or `local` for this branch."
_NUMBER = re.compile(r"[#!]?(\d+)")


def find_target(app: App, words: Sequence[str] = (), provider: str | None = None) -> Target:
    """A named target; else the branch's open pull request; else the only active session in reach."""
    if words:
        return _named(app, words, provider)
    checkout, index = app.context.checkout, Index(app.context.store)
    repositories = repositories_of(app, checkout, provider) if checkout else []
    if checkout and (found := _of_branch(app, checkout, repositories)):
        return found
    sessions = index.active()
    if checkout:
        keys = {repository.key for repository in repositories}
        sessions = [target for target in sessions if target.repository.key in keys]
    sessions = [target for target in sessions if _is_still_open(app, index, target)]
    if len(sessions) == 1:
        return sessions[0]
    candidates = [
        {"repo": t.repository.name, "pr_number": t.number, "session_file": str(index.folder(t) / "session.json")}
        for t in sessions
    ]
    if sessions:
        raise _unresolved("AMBIGUOUS_PR_SCOPE", f"Several are active: {', '.join(map(str, sessions))}.", candidates)
    raise _unresolved("NO_ACTIVE_PR_SCOPE", "Found no open pull request and no active session here.")


def is_bare_number(word: str) -> bool:
    return _NUMBER.fullmatch(word) is not None


def connect_early(app: App, words: Sequence[str] = (), provider: str | None = None, *, name: str | None = None) -> None:
    """Begin to connect to the forge of a target, of a repository's *name*, or else of the checkout."""
    place = name or app.context.checkout
    with suppress(Failure):  # The command will meet it again, and say so.
        if words:
            repositories = [_named(app, words, provider).repository]
        else:
            repositories = repositories_of(app, place, provider) if place else []
        if repositories and isinstance(forge := app.provider(repositories[0].provider), ConnectsEarly):
            forge.connect(repositories[0])


def split_items(words: Sequence[str]) -> tuple[Sequence[str], list[str]]:
    """The leading words that name a target, and the aliases or ids of items that follow them."""
    alias = rf"[{''.join(kind.letter for kind in KINDS.values())}]\d+"
    item_id = "|".join(kind.prefix.format(forge=r"[\w-]+") + ".+" for kind in KINDS.values())
    size = len(words)
    while size and re.fullmatch(rf"(?i){alias}(?:,{alias})*,?|{item_id}", words[size - 1]):
        size -= 1
    return words[:size], [
        name for word in words[size:] for name in ([word] if ":" in word else word.split(",")) if name
    ]


class BranchLookup(NamedTuple):
    repository: Repository
    branch: str
    found: Sequence[Target]  # Its open pull requests.


def look_up_branch(app: App, name: str | None = None, branch: str | None = None) -> BranchLookup:
    """The repository's *name* and the *branch* default to the checkout's."""
    checkout = app.context.checkout
    place = name or checkout
    repositories = repositories_of(app, place) if place else []
    branch = branch or (checkout.branch() if checkout else None)
    if name and not repositories:
        raise bad_input("INVALID_ARGUMENTS", f"{name!r} is no repository.", "Write it as OWNER/REPO.")
    if not repositories or not branch:
        raise bad_input("ACTIVE_PR_TARGET_REQUIRED", "No repository or branch is known here.", "Add --repo and --head.")
    return BranchLookup(repositories[0], branch, [each.target for each in open_changes(app, repositories[0], branch)])


def repositories_of(app: App, name: str | Checkout, provider: str | None = None) -> list[Repository]:
    """What a name or a checkout stands for on each forge. One with no host is the checkout itself, and comes last."""
    providers = [app.provider(provider)] if provider else app.providers.values()
    found = (each.repository(name) for each in providers if isinstance(each, ListsChanges))
    repositories = sorted(filter(None, found), key=lambda repository: not repository.host)
    if isinstance(name, str) and len(repositories) > 1:  # The forge of the checkout's remote comes first.
        repositories.sort(key=lambda repository: repository not in _remotes(app, repository.provider))
    return repositories


def open_changes(app: App, repository: Repository, branch: str) -> Sequence[Change]:
    provider = app.provider(repository.provider)
    assert isinstance(provider, ListsChanges)
    try:
        return provider.open_changes(repository, branch)
    except Failure as failure:
        raise Failure(
            "ACTIVE_PR_QUERY_FAILED",
            f"Could not look up the pull request of {branch} ({failure.code}). {failure.message}",
            failure.remedy,
            kind=failure.kind,
            waiting_on=failure.waiting_on,
            details=failure.details,
        ) from failure


def _named(app: App, words: Sequence[str], provider: str | None) -> Target:
    if target := _of_checkout(app, words, provider) or app.recognise(words, provider):
        return target
    if len(words) == 1 and "://" not in words[0]:
        raise _unresolved("PARTIAL_PR_SCOPE", f"{words[0]!r} is only half of a target here.")
    message = f"No forge knows the target {' '.join(words)!r}.{app.plugins.skipped()}"
    raise Failure("INVALID_REPO", message, _NAME_IT, kind=FailureKind.NO_TARGET, waiting_on="pr_scope", status="FAILED")


def _of_checkout(app: App, words: Sequence[str], provider: str | None) -> Target | None:
    """A bare number, or the name of one of the checkout's remotes and a number, belongs to the checkout's forge."""
    *name, last = words
    if not app.context.checkout or len(name) > 1 or not (number := _NUMBER.fullmatch(last)):
        return None
    own = repositories_of(app, app.context.checkout, provider)
    for repository in chain(own, _remotes(app, provider) if name else ()):
        if repository.host and all(each.lower() == repository.name.lower() for each in name):
            return app.recognise((repository.name, number[1]), repository.provider)
    return None


def _remotes(app: App, provider: str | None) -> Iterator[Repository]:
    urls = app.context.checkout.remotes.values() if app.context.checkout else ()
    for each in [app.provider(provider)] if provider else app.providers.values():
        if isinstance(each, ListsChanges):
            yield from filter(None, (each.repository(url) for url in urls if ":" in url))  # Or it is a folder.


def _of_branch(app: App, checkout: Checkout, repositories: Sequence[Repository]) -> Target | None:
    branch = checkout.branch()
    if branch is None:
        checkout.run("rev-parse", "HEAD")  # If git refuses the whole checkout, let it say why.
        raise _unresolved("DETACHED_HEAD", "No branch is checked out.")
    for repository in repositories:
        changes = open_changes(app, repository, branch)
        if len(changes) > 1:
            message = f"{branch} has several open pull requests: {', '.join(c.target.url for c in changes)}."
            raise Failure("AMBIGUOUS_ACTIVE_PR", message, _NAME_IT, waiting_on="open_pr", status="AMBIGUOUS_ACTIVE_PR")
        if changes:
            return changes[0].target
    return None


def _is_still_open(app: App, index: Index, target: Target) -> bool:
    """It may have closed since we last read it. One that cannot be read still counts, so that no other is chosen."""
    try:
        is_open = app.provider(target.repository.provider).read(target).change.state == "open"
    except Failure:
        return True
    index.set_active(target, is_open)
    return is_open


def _unresolved(code: str, message: str, candidates: Sequence[object] = ()) -> Failure:
    return Failure(
        code,
        message,
        _NAME_IT,
        exit_code=BAD_INPUT,
        kind=FailureKind.NO_TARGET,
        waiting_on="pr_scope",
        status="PR_SCOPE_UNRESOLVED",
        details={"candidates": list(candidates)},
    )
