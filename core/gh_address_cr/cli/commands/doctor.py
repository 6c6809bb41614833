"""`active-pr`, `doctor` and `rebuild`: finding out where things stand, and getting going again."""

import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from gh_address_cr.cli.kit import Invocation, output_flags, pass_invocation, target_argument
from gh_address_cr.ledger.index import Index
from gh_address_cr.ledger.ledger import Ledger
from gh_address_cr.ledger.store import Log
from gh_address_cr.model.forge import Repository, Target
from gh_address_cr.output import wire
from gh_address_cr.plugins.providers import Diagnoses
from gh_address_cr.policy.suggest import command
from gh_address_cr.session.app import App
from gh_address_cr.session.session import Session
from gh_address_cr.session.targets import open_changes, repositories_of
from gh_address_cr.support.errors import BLOCKED, NOT_ELIGIBLE, Failure, FailureKind, bad_input
from gh_address_cr.support.state_files import make_folder, unwritable


@click.command("active-pr")
@click.option("--repo", metavar="OWNER/REPO", help="Default: this checkout's.")
@click.option("--head", metavar="BRANCH", help="Default: the current branch.")
@output_flags
@pass_invocation
def active_pr(invocation: Invocation, repo: str | None, head: str | None) -> int:
    """Find a branch's open pull request.

    \b
    Example:
      gh-address-cr active-pr --repo acme/widgets --head guard-loads
    """
    invocation.failure_status = "ACTIVE_PR_LOOKUP_FAILED"
    app, checkout = invocation.app, invocation.app.context.checkout
    place = repo or checkout
    repositories = repositories_of(app, place) if place else []
    sources = {"repo_source": "--repo" if repo else "git", "head_source": "--head" if head else "git"}
    head = head or (checkout.branch() if checkout else None)
    if repo and not repositories:
        raise bad_input("INVALID_ARGUMENTS", f"{repo!r} is no repository.", "Write it as OWNER/REPO.")
    if not repositories or not head:
        raise bad_input("ACTIVE_PR_TARGET_REQUIRED", "No repository or branch is known here.", "Add --repo and --head.")
    found = [change.target for change in open_changes(app, repositories[0], head)]
    rows = [{"pr_number": target.number, "url": target.url, "state": "OPEN"} for target in found]
    if len(found) == 1:
        status, exit_code, advice = "ACTIVE_PR_FOUND", 0, f"Run: {command(found[0], 'address')}"
    elif found:
        status, exit_code, advice = "AMBIGUOUS_ACTIVE_PR", BLOCKED, "Several are open. Name one of them."
    else:
        status, exit_code, advice = "NO_ACTIVE_PR", NOT_ELIGIBLE, "Open a pull request, or use the target `local`."
    number = None if exit_code else found[0].number
    document = {
        "status": status,
        "reason_code": status,
        "waiting_on": "open_pr" if exit_code else None,
        "repo": repositories[0].name,
        "head": head,
        **({"pr_number": None, "url": None, "state": None, "pull_requests": rows} if exit_code else rows[0]),
        "resolved": {"repo": repositories[0].name, "head": head, **sources, "pr_number": number},
        "next_action": advice,
        "exit_code": exit_code,
    }
    invocation.emit(document, "\n".join([status, *(target.url for target in found), advice]))
    return exit_code


@click.command()
@target_argument("[REPO | TARGET]")
@pass_invocation
def doctor(invocation: Invocation, words: Sequence[str]) -> int:
    """Check the login, access to a repository, and the state directory.

    \b
    Example:
      gh-address-cr doctor acme/widgets
    """
    app = invocation.app
    names_change = invocation.pr or len(words) > 1 or (words and app.recognise(words))
    target = invocation.find(words) if names_change else None
    repositories = [target.repository] if target else repositories_of(app, words[0]) if words else []
    if words and not repositories:
        raise Failure("INVALID_REPO", f"{words[0]!r} is no repository.", "Write it as OWNER/REPO.", status="FAILED")
    repository = repositories[0] if repositories else None
    checks = [
        {"name": name, "status": "failed", "detail": str(found), **found.details}
        if isinstance(found, Failure)
        else {"name": name, "status": "passed", "detail": found}
        for name, found in _diagnose(app, repository, target)
    ]
    failed = [check for check in checks if check["status"] == "failed"]
    document = {
        "status": "FAILED" if failed else "PASSED",
        "reason_code": "DOCTOR_FAILED" if failed else "DOCTOR_PASSED",
        "repo": repository and repository.name,
        "pr_number": target and target.number,
        "checks": checks,
        "next_action": failed[0]["detail"] if failed else "Nothing needs repair.",
        "exit_code": BLOCKED if failed else 0,
    }
    invocation.emit(document, "\n".join(f"{c['status']:6} {c['name']}: {c['detail']}" for c in checks))
    return BLOCKED if failed else 0


@click.command()
@target_argument()
@pass_invocation
def rebuild(invocation: Invocation, words: Sequence[str]) -> None:
    """Set a damaged ledger aside, and start a new one from the forge.

    Published answers are read back from the forge. Aliases start again, and unpublished decisions and local
    findings must be given again. A sound ledger is left as it is.

    \b
    Example:
      gh-address-cr rebuild acme/widgets 7
    """
    target, store = invocation.find(words), invocation.app.context.store
    name = Index(store).log_name(target)
    with store.lock(f"session/{name}"):
        log = store.log(name)
        kept = log.set_aside() if _is_damaged(log) else None
    Session(invocation.app, target).read()
    done = f"The damaged ledger is kept as {kept}. Ingest local findings again." if kept else "The ledger is sound."
    advice = f"{done} Run: {command(target, 'address')}"
    status = "LEDGER_REBUILT" if kept else "LEDGER_SOUND"
    invocation.emit({"status": status, **wire.names(target), "damaged_ledger": kept, "next_action": advice}, advice)


def _is_damaged(log: Log) -> bool:
    try:
        list(Ledger(log).history())
        log.put("snapshot", log.get("snapshot") or "")  # Most of the file is this cache.
    except Failure as failure:
        if failure.kind is not FailureKind.DAMAGED:
            raise
        return True
    return False


def _diagnose(app: App, repository: Repository | None, target: Target | None) -> Iterator[tuple[str, str | Failure]]:
    for provider in [app.provider(repository.provider)] if repository else app.providers.values():
        if isinstance(provider, Diagnoses):
            yield from provider.diagnose(repository)
    root = app.context.store.root
    yield "state_dir", _writable(root, root)
    if target:
        try:
            yield "workspace_dir", _writable(root, Session(app, target).workspace)
        except Failure as failure:
            yield "workspace_dir", failure
    for name, why in app.plugins.problems.items():
        yield f"plugin_{name}", Failure("PLUGIN_UNAVAILABLE", f"It is skipped: {why}.", "Upgrade or uninstall it.")


def _writable(root: Path, folder: Path) -> str | Failure:
    try:
        with tempfile.TemporaryFile(dir=make_folder(root, folder)):
            return str(folder)
    except OSError as error:
        return unwritable(folder, error)
    except Failure as failure:
        return failure
