"""Finds open merge proposals."""

from collections.abc import Sequence

from gh_address_cr.api import Change, Repository, Workers
from gh_address_cr_launchpad.client import Client
from gh_address_cr_launchpad.entries import GitRepository, PreviewDiff, Proposal, parse, person_in, unreadable_reply
from gh_address_cr_launchpad.failures import NOT_FOUND
from gh_address_cr_launchpad.proposals import change_of


def proposed_into(client: Client, repository: Repository) -> list[Change]:
    found = look_up(client, repository)
    return _changes(client, client.collection(found.self_link, Proposal, "getMergeProposals"))


def proposed_from(client: Client, remotes: Sequence[Repository], branch: str) -> list[Change]:
    """The proposals of a checkout's *branch*. Each of its *remotes* may be their source or their target."""
    with Workers() as workers:
        viewer = workers.start(client.viewer)
        lookups = [workers.start(_find, client, remote) for remote in remotes]
        found = list(filter(None, (lookup.result() for lookup in lookups))) or [look_up(client, remotes[0])]
        lists = [workers.start(client.collection, r.self_link, Proposal, "getMergeProposals") for r in found]
        outgoing = filter(None, (repository.landing_targets_collection_link for repository in found))
        lists += [workers.start(client.collection, link, Proposal) for link in outgoing]
        named = {p.self_link: p for each in lists for p in each.result() if p.is_open and p.source_branch == branch}
        return _changes(client, _ours(list(named.values()), {r.self_link for r in found}, viewer.result()))


def look_up(client: Client, repository: Repository) -> GitRepository:
    if found := _find(client, repository):
        return found
    remedy = "Check its name. A private repository needs the token of someone who may see it."
    raise NOT_FOUND.failure(f"Launchpad has no git repository {repository.name}.", remedy)


def _find(client: Client, repository: Repository) -> GitRepository | None:
    # This also resolves short names, such as a project's.
    entry = client.get_json(f"{client.instance.api}/+git", "getByPath", path=repository.name)
    return parse(entry, GitRepository) if entry else None


def _ours(named: Sequence[Proposal], remotes: set[str], viewer: str | None) -> list[Proposal]:
    """Other people's branches may have the same name, so take the strongest sign that a proposal is this branch's."""
    return (
        [p for p in named if p.source_git_repository_link in remotes]
        or [p for p in named if person_in(p.registrant_link) == viewer]
        or [p for p in named if remotes == {p.target_git_repository_link} and p.source_branch != p.target_branch]
    )


def _changes(client: Client, proposals: Sequence[Proposal]) -> list[Change]:
    with Workers() as workers:
        changes = [workers.start(_change, client, proposal) for proposal in proposals]
        return sorted((change.result() for change in changes), key=lambda change: int(change.id))


def _change(client: Client, proposal: Proposal) -> Change:
    if not (target := client.instance.parse([proposal.self_link])):
        raise unreadable_reply()
    latest = client.get(proposal.preview_diff_link, PreviewDiff) if proposal.preview_diff_link else None
    return change_of(target, proposal, latest, latest.source_revision_id if latest else "")
