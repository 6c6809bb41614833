"""`lanes`: route pull requests to reviewers, and report on them."""

from typing import Any

import click
lazy import attrs

from gh_address_cr.cli.kit import Invocation, pass_invocation
from gh_address_cr_service.cli import columns, moment, open_service, service_options
lazy from gh_address_cr_service.lanes import (
    documents,
    filters,
    flow,
    handover,
    naming,
    people,
    records,
    reports,
    routing,
    tool,
)
lazy from gh_address_cr_service.lanes.tool import LABELS

_USER = "GH_ADDRESS_CR_USER"
_WHO = f"Who you are. [default: ${_USER}, else your login on the forge]"
_url = click.argument("words", metavar="URL", nargs=-1, required=True)
_as = click.option("--as", "--user", "name", metavar="NAME", envvar=_USER, help=_WHO)
_note = click.option("-m", "--note", default="", metavar="TEXT", help="Add this to the thread.")
_lane = click.option("--lane", metavar="NAME", help="Which lane, if there are several.")


@click.group()
@service_options
def lanes() -> None:
    """Route a pull request to its reviewers, and see who is waiting on whom.

    \b
    Example:
      gh-address-cr lanes submit https://github.com/acme/widgets/pull/7
      gh-address-cr lanes report https://github.com/acme/widgets/pull/7 done --as maintainer
      gh-address-cr lanes list
    """


@lanes.command()
@_url
@service_options
@pass_invocation
def preview(invocation: Invocation, words: tuple[str, ...]) -> None:
    """Show which rules match or fail. It assigns nothing.

    \b
    Example:
      gh-address-cr lanes preview https://github.com/acme/widgets/pull/7
    """
    service = open_service(invocation)
    found = routing.preview(service, routing.target_of(service, " ".join(words)))
    documents, lines = [], [f"{found.target}: {found.change.title}"]
    for route in found.routes:
        about = {"lane": route.lane.name, "match": route.lane.match, "matched": route.matched}
        documents.append(about | {"reviewer": route.reviewer, "rules": list(map(attrs.asdict, route.rules))})
        outcome = f"goes to {route.reviewer}" if route.reviewer else "matches, but its only reviewer is the author"
        lines.append(f"\n{route.lane.name} (needs {route.lane.match}): {outcome if route.matched else 'no match'}")
        lines += [f"  {'matched' if r.matched else 'failed '}  {r.rule}: {r.detail}" for r in route.rules]
    refusal = found.refusal
    document = {"url": found.change.target.url, "author": found.change.author, "files": found.files, "lanes": documents}
    why = {"reason_code": refusal and refusal.code, "reason": refusal and refusal.message}
    invocation.emit({**document, **why}, "\n".join(lines) + (f"\n\n{refusal.message}" if refusal else ""))


@lanes.command()
@_url
@_as
@service_options
@pass_invocation
def submit(invocation: Invocation, words: tuple[str, ...], name: str | None) -> None:
    """Assign the first reviewer of each matching lane.

    A running `serve` or `watch` takes the requests to agents and to a `notify_url`.

    \b
    Example:
      gh-address-cr lanes submit https://github.com/acme/widgets/pull/7
    """
    service = open_service(invocation)
    target = routing.target_of(service, " ".join(words))
    submission, is_new = records.find_submission(service, target), False
    if not submission:
        found = routing.preview(service, target)
        submission, is_new = flow.submit(service, found, naming.caller(service, name, target.url))
        for lane in found.unassigned:
            invocation.warn(f"The lane {lane} matches too, but its only reviewer is the author.")
    if not is_new:
        invocation.warn(f"{submission} was already submitted, so nothing has changed.")
    lines = (f"{each.lane}: {each.reviewer} (thread {each.id})" for each in submission.assignments)
    invocation.emit(documents.submission_document(submission) | {"created": is_new}, "\n".join(lines))


@lanes.command()
@click.argument("words", metavar="URL|THREAD done|wait_author", nargs=-1)
@click.option("--status", metavar="STATUS", help="Another way to give done or wait_author.")
@click.option("--as", "--user", "--reviewer", "name", metavar="NAME", envvar=_USER, help=_WHO)
@_lane
@click.option("--round", "round", type=int, metavar="N", help="Refuse the report unless this round is the current one.")
@_note
@service_options
@pass_invocation
def report(
    invocation: Invocation,
    words: tuple[str, ...],
    status: str | None,
    name: str | None,
    lane: str | None,
    round: int | None,
    note: str,
) -> None:
    """Say that your review is done, or waits for the author.

    An agent that has an assignment in its environment gives the status alone.

    \b
    Example:
      gh-address-cr lanes report https://github.com/acme/widgets/pull/7 wait_author -m "Round the total."
      gh-address-cr lanes report 3 done --round 2
    """
    *subject, given = (*words, status or "") if status or not words else words
    status = given.lower().replace("-", "_")
    token = invocation.env.get(tool.ASSIGNMENT_VARIABLE)
    if status not in (tool.DONE, tool.WAIT_AUTHOR) or not (subject or token):
        raise click.UsageError(
            f"Give a pull request's URL or a thread's number, then {tool.DONE} or {tool.WAIT_AUTHOR}."
        )
    if note and invocation.env.get(tool.SOCKET_VARIABLE):
        raise click.UsageError("An agent's report is only a status. Print the note, and it goes in the thread.")
    invocation.mode = invocation.mode or "human"
    if not (receipt := not subject and tool.report_to_host(invocation.env, status)):
        service = open_service(invocation)
        if subject:
            submission, threads = naming.threads_named(service, subject, lane)
            name = naming.caller(service, name, submission.url)
            assignment = naming.only_thread(submission, threads, name)
            round = submission.round if round is None else round
            receipt = reports.report(service, assignment.id, round, name, status, note)
        else:
            receipt = reports.report_with_token(service, str(token), status, note)
    repeated = " It was so already." if receipt["repeated"] else ""
    invocation.emit(receipt, f"{receipt['lane']}, round {receipt['round']}: {receipt['status_label']}.{repeated}")


@lanes.command()
@_url
@_as
@_note
@service_options
@pass_invocation
def remind(invocation: Invocation, words: tuple[str, ...], name: str | None, note: str) -> None:
    """Start a new round in the same threads. It is for the author or the submitter.

    \b
    Example:
      gh-address-cr lanes remind https://github.com/acme/widgets/pull/7 -m "The total is rounded now."
    """
    service = open_service(invocation)
    submission = naming.submission_named(service, words)
    approvers = ", ".join(each.reviewer for each in submission.approvals)
    submission = flow.remind(service, submission, naming.caller(service, name, submission.url), note)
    asked = ", ".join(f"{each.reviewer} ({each.lane})" for each in submission.assignments)
    text = f"{submission} is in round {submission.round}. Asked again: {asked}."
    if approvers:
        text += f" Approvals that no longer count: {approvers}."
    invocation.emit(documents.submission_document(submission), text)


@lanes.command()
@_url
@_as
@service_options
@pass_invocation
def delete(invocation: Invocation, words: tuple[str, ...], name: str | None) -> None:
    """Withdraw a submission, and keep its threads. It is for the author or the submitter.

    \b
    Example:
      gh-address-cr lanes delete https://github.com/acme/widgets/pull/7
    """
    service = open_service(invocation)
    submission = naming.submission_named(service, words)
    submission = flow.delete(service, submission, naming.caller(service, name, submission.url))
    threads = ", ".join(str(each.id) for each in submission.assignments)
    text = f"Deleted the submission of {submission}. Threads kept: {threads}."
    invocation.emit(documents.submission_document(submission), text)


@lanes.command("hand-over")
@click.argument("words", metavar="URL|THREAD", nargs=-1, required=True)
@click.option("--to", "successor", metavar="NAME", required=True, help="The person who reviews instead.")
@_as
@_lane
@service_options
@pass_invocation
def hand_over(
    invocation: Invocation, words: tuple[str, ...], successor: str, name: str | None, lane: str | None
) -> None:
    """Give a person the lane of an agent that has abstained or failed.

    \b
    Example:
      gh-address-cr lanes hand-over 3 --to maintainer
    """
    service = open_service(invocation)
    submission, threads = naming.threads_named(service, words, lane)
    given_up = naming.only_thread(submission, [each for each in threads if each.is_abandoned] or threads)
    taken = handover.hand_over(service, given_up.id, naming.caller(service, name, submission.url), successor)
    invocation.emit(documents.assignment_document(taken), f"{taken.lane}: {taken.reviewer} (thread {taken.id})")


@lanes.command("list")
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


@lanes.command()
@click.argument("words", metavar="URL|THREAD", nargs=-1, required=True)
@_lane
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


@lanes.command()
@click.argument("words", metavar="URL|THREAD", nargs=-1, required=True)
@_as
@_lane
@service_options
@pass_invocation
def assignment(invocation: Invocation, words: tuple[str, ...], name: str | None, lane: str | None) -> None:
    """Print your assignment's token for this round, for an agent of your own.

    Give it to `gh-address-cr mcp` as GH_ADDRESS_CR_ASSIGNMENT.

    \b
    Example:
      gh-address-cr lanes assignment 3 --as maintainer
    """
    service = open_service(invocation)
    submission, threads = naming.threads_named(service, words, lane)
    name = naming.caller(service, name, submission.url)
    own = naming.only_thread(submission, threads, name)
    reports.check_reviewer(submission, own, name, submission.round)
    signed = reports.assignment_token(service, own, submission.round)
    invocation.emit({"thread": own.id, "round": submission.round, "token": signed}, signed)


@lanes.command()
@click.argument("name", required=False)
@click.option("--admin", is_flag=True, help="They may also change the settings.")
@click.option("--revoke", is_flag=True, help="End their token, and sign them out everywhere.")
@service_options
@pass_invocation
def token(invocation: Invocation, name: str | None, admin: bool, revoke: bool) -> None:
    """Make NAME's token for the dashboard, in place of any earlier one. With no NAME, list who has one.

    \b
    Example:
      gh-address-cr lanes token maintainer --admin
    """
    if (admin and revoke) or (name is None and (admin or revoke)):
        raise click.UsageError("Give a NAME, and at most one of --admin and --revoke.")
    service = open_service(invocation)
    if name is None:
        rows = [(each.name, each.is_admin, moment(each.created_at)) for each in people.list_people(service)]
        text = columns([("NAME", "ADMIN", "CREATED"), *rows]) if rows else "Nobody has a token."
        invocation.emit([dict(zip(("name", "admin", "created_at"), row, strict=True)) for row in rows], text)
    elif revoke:
        people.revoke_token(service, name)
        invocation.emit({"name": name, "revoked": True}, f"Revoked the token of {name}.")
    else:
        issued = people.issue_token(service, name, is_admin=admin)
        invocation.progress("It is shown only this once.")
        invocation.emit({"name": name, "admin": admin, "token": issued}, issued)
