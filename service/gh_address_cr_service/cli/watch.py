"""`watch` and `watch status`."""

import tempfile
from contextlib import nullcontext
from pathlib import Path

import click

from gh_address_cr.cli.kit import Invocation, pass_invocation
from gh_address_cr_service.cli import columns, open_service, service_options
from gh_address_cr_service.json_values import json_number, moment
lazy from gh_address_cr_service.config import Config
lazy from gh_address_cr_service.watch.states import Pull, RepositoryState, watch_states
lazy from gh_address_cr_service.worker import CANNOT_WORK, Worker, leave, stop_on_signals


@click.group(invoke_without_command=True)
@click.option("--once", is_flag=True, help="Poll, finish the work that is due, and exit.")
@click.option("--sink", type=click.Choice(["stdout"]), help="Print the writes, and post and record nothing.")
@service_options
@pass_invocation
def watch(invocation: Invocation, once: bool, sink: str | None) -> None:
    """Review pull requests as they open and change, answer /review and /bot, and run tasks.

    \b
    Example:
      gh-address-cr watch --config service.toml --once --sink stdout
    """
    if click.get_current_context().invoked_subcommand:
        return
    with tempfile.TemporaryDirectory() if sink else nullcontext() as scratch:
        service = open_service(invocation, dry_folder=Path(scratch) if scratch else None)
        stop_on_signals(service)
        exit_code = 0 if Worker(service).run(once=once) else CANNOT_WORK
    leave(exit_code)


@watch.command()
@service_options
@pass_invocation
def status(invocation: Invocation) -> None:
    """Show each pull request's state and last review, and what each repository has used today.

    It sends no request.

    \b
    Example:
      gh-address-cr watch status --config service.toml
    """
    service = open_service(invocation)
    states = watch_states(service)
    document = {
        "repositories": list(map(_repository_document, states)),
        "pull_requests": [_pull_document(service.config, each.name, pull) for each in states for pull in each.pulls],
    }
    invocation.emit(document, lambda: _text(states))


def _repository_document(state: RepositoryState) -> dict[str, object]:
    return {
        "name": state.name,
        "polled_at": moment(state.polled_at),
        "error": state.error or None,
        "reviews_today": state.budget.reviews,
        "tokens_today": state.budget.tokens,
        "max_reviews_per_day": state.budget.max_reviews,
        "max_tokens_per_day": state.budget.max_tokens,
        "cap_reached": state.budget.reached or None,
    }


def _pull_document(config: Config, repository: str, pull: Pull) -> dict[str, object]:
    last_review = {
        "state": pull.outcome,
        "head": pull.reviewed_head,
        "at": moment(pull.reviewed_at),
        "url": pull.review_url or None,
        "findings": pull.findings,
    }
    return {
        "repository": repository,
        "number": json_number(pull.number),
        **{name: getattr(pull, name) for name in ("url", "title", "head", "state", "attempts")},
        "error": pull.error or None,
        "reason": pull.reason or None,
        "last_review": last_review if pull.outcome else None,
        "retry_at": moment(pull.retry_at),
        "updated_at": moment(pull.updated_at),
        "reviews_today": pull.budget(config).reviews,
        "tokens_today": pull.budget(config).tokens,
    }


def _text(states: list[RepositoryState]) -> str:
    if not states:
        return "No repository is configured."
    rows = [("PULL REQUEST", "STATE", "HEAD", "LAST REVIEW", "NOTE")]
    use = [("REPOSITORY", "MODEL REVIEWS TODAY", "TOKENS TODAY")]
    for state in states:
        if state.error or not state.pulls:
            word = "unreachable" if state.error else "no pull requests" if state.polled_at else "not polled yet"
            rows.append((state.name, word, "", "", state.error))
        for pull in state.pulls:
            retry = f" Next try: {moment(pull.retry_at)}." if pull.retry_at else ""
            note = (pull.error or pull.reason) + retry
            rows.append((f"{state.name}#{pull.number}", pull.state, pull.head[:7], _last_review(pull), note))
        day = state.budget
        use.append((state.name, f"{day.reviews:,} of {day.max_reviews:,}", f"{day.tokens:,} of {day.max_tokens:,}"))
    return f"{columns(rows)}\n\n{columns(use)}"


def _last_review(pull: Pull) -> str:
    found = "" if pull.findings is None else f", {pull.findings} finding{'s' * (pull.findings != 1)}"
    return pull.reviewed_head[:7] + found
