"""`watch` and `watch status`."""

import tempfile
from contextlib import nullcontext
from pathlib import Path

import click

from gh_address_cr.cli.kit import Invocation, pass_invocation
from gh_address_cr_service.cli import columns, moment, open_service, service_options
lazy from gh_address_cr_service.watch.states import Pull, RepositoryState, watch_states

_NOTHING_POLLED = 5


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
        from gh_address_cr_service.worker import Worker, leave, stop_on_signals

        stop_on_signals(service)
        exit_code = 0 if Worker(service).run(once=once) else _NOTHING_POLLED
    leave(exit_code)


@watch.command()
@service_options
@pass_invocation
def status(invocation: Invocation) -> None:
    """Show each pull request's state and last error. It sends no request.

    \b
    Example:
      gh-address-cr watch status --config service.toml
    """
    service = open_service(invocation)
    states = watch_states(service)
    document = {
        "repositories": [{"name": s.name, "polled_at": moment(s.polled_at), "error": s.error or None} for s in states],
        "pull_requests": [_document(state.name, pull) for state in states for pull in state.pulls],
    }
    invocation.emit(document, lambda: _text(states))


def _document(repository: str, pull: Pull) -> dict[str, object]:
    return {
        "repository": repository,
        "number": int(pull.number),
        **{name: getattr(pull, name) for name in ("url", "title", "head", "state", "attempts")},
        "error": pull.error or None,
        "retry_at": moment(pull.retry_at),
        "updated_at": moment(pull.updated_at),
        **dict(zip(("reviews_today", "tokens_today"), pull.used, strict=True)),
    }


def _text(states: list[RepositoryState]) -> str:
    rows = []
    for state in states:
        if state.error or not state.pulls:
            word = "unreachable" if state.error else "no pull requests" if state.polled_at else "not polled yet"
            rows.append((state.name, word, "", state.error))
        for pull in state.pulls:
            retry = f" Next try: {moment(pull.retry_at)}." if pull.retry_at else ""
            rows.append((f"{state.name}#{pull.number}", pull.state, pull.head[:7], pull.error + retry))
    return columns([("PULL REQUEST", "STATE", "HEAD", "LAST ERROR"), *rows]) if rows else "No repository is configured."
