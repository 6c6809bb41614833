"""Submissions and threads, as they stand."""

from typing import Any

import click

from gh_address_cr.cli.kit import Invocation, pass_invocation
from gh_address_cr_service.cli import columns, open_service, service_options
from gh_address_cr_service.cli.lanes.options import lane_option
from gh_address_cr_service.json_values import moment
lazy from gh_address_cr_service.lanes import documents, filters, naming, records
lazy from gh_address_cr_service.lanes.tool import LABELS


@click.command("list")
@click.option("--status", type=click.Choice(["needs_review", "wait_author", "done"], case_sensitive=False))
@click.option("--reviewer", metavar="NAME", help="Only those with a lane of theirs.")
@click.option("--queue", metavar="NAME", help="Only those that wait for them, as a reviewer or as an author.")
@click.option("--repository", "--repo", metavar="OWNER/REPO")
@click.option("--deleted", is_flag=True, help="List the deleted submissions instead.")
@service_options
@pass_invocation
def list_submissions(invocation: Invocation, /, **given: Any) -> None:
    """List the submissions, newest first. It sends no request.

    \b
    Example:
      gh-address-cr lanes list --queue maintainer
    """
    service = open_service(invocation)
    found = records.list_submissions(service, filters.Filter(**{key: value for key, value in given.items() if value}))
    header = ("PULL REQUEST", "FORGE", "ROUND", "THREAD", "LANE", "REVIEWER", "STATUS", "DELIVERY", "NOTE")
    rows = [
        (
            s,
            s.forge_status,
            s.round,
            a.id,
            a.lane,
            a.reviewer,
            LABELS[a.status],
            a.delivery,
            (a.error or a.reason)[:200],
        )
        for s in found
        for a in s.assignments
    ]
    listed = list(map(documents.submission_document, found))
    invocation.emit(listed, lambda: columns([header, *rows]) if rows else "There are none.")


@click.command()
@click.argument("words", metavar="URL|THREAD", nargs=-1, required=True)
@lane_option
@service_options
@pass_invocation
def thread(invocation: Invocation, words: tuple[str, ...], lane: str | None) -> None:
    """Show an assignment's conversation.

    \b
    Example:
      gh-address-cr lanes thread 3
    """
    service = open_service(invocation)
    submission, threads = naming.threads_named(service, words, lane)
    assignment = naming.only_thread(submission, threads)
    messages, blocks = [], [f"{submission}, {assignment.lane}: {LABELS[assignment.status]}"]
    for each in records.conversation(service, assignment.id):
        fields = {name: getattr(each, name) for name in ("round", "kind", "author", "body")}
        messages.append(fields | {"status": each.status or None, "created_at": moment(each.created_at)})
        what = f"reported {LABELS[each.status]}" if each.status else f"({each.kind})"
        body = "".join(f"\n  {line}".rstrip(" ") for line in each.body.splitlines())
        blocks.append(f"Round {each.round}, {moment(each.created_at)}, {each.author} {what}{body}")
    about = {"url": submission.url, "round": submission.round, "deleted": submission.is_deleted}
    invocation.emit(documents.assignment_document(assignment) | about | {"messages": messages}, "\n\n".join(blocks))
