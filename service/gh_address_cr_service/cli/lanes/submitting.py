"""What a submitter does."""

import click
lazy import attrs

from gh_address_cr.cli.kit import Invocation, pass_invocation
from gh_address_cr_service.cli import open_service, service_options
from gh_address_cr_service.cli.lanes.options import as_option, lane_option, note_option, url_argument
lazy from gh_address_cr_service.lanes import documents, flow, handover, naming, records, routing


@click.command()
@url_argument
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


@click.command()
@url_argument
@as_option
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


@click.command()
@url_argument
@as_option
@note_option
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


@click.command()
@url_argument
@as_option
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


@click.command("hand-over")
@click.argument("words", metavar="URL|THREAD", nargs=-1, required=True)
@click.option("--to", "successor", metavar="NAME", required=True, help="The person who reviews instead.")
@as_option
@lane_option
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
