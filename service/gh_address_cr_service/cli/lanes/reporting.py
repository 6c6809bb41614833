"""What a reviewer does."""

import click

from gh_address_cr.cli.kit import Invocation, pass_invocation
from gh_address_cr_service.cli import open_service, service_options
from gh_address_cr_service.cli.lanes.options import USER_VARIABLE, WHO, as_option, lane_option, note_option
lazy from gh_address_cr_service.lanes import naming, reports, tool


@click.command()
@click.argument("words", metavar="URL|THREAD done|wait_author", nargs=-1)
@click.option("--status", metavar="STATUS", help="Another way to give done or wait_author.")
@click.option("--as", "--user", "--reviewer", "name", metavar="NAME", envvar=USER_VARIABLE, help=WHO)
@lane_option
@click.option("--round", "round", type=int, metavar="N", help="Refuse the report unless this round is the current one.")
@note_option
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


@click.command()
@click.argument("words", metavar="URL|THREAD", nargs=-1, required=True)
@as_option
@lane_option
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
