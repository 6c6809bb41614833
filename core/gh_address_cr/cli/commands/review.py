"""`review`, `findings`, `adapter` and `review-to-findings`."""

import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

import attrs
import click

from gh_address_cr.cli.commands.address import check_lean, lean_option, show_listing
from gh_address_cr.cli.kit import Invocation, pass_invocation, target_argument
from gh_address_cr.cli.options import sink_option
from gh_address_cr.ledger.events import HandedOver
from gh_address_cr.model.findings import Finding
from gh_address_cr.model.reviews import FILTERS, ReviewResult, ReviewSettings
from gh_address_cr.output import wire
from gh_address_cr.output.review_output import left_out, render_delivery, render_findings, render_review_request
from gh_address_cr.plugins.producers import ReviewRequest, TakesOptions
from gh_address_cr.review import handoff, reviewing
from gh_address_cr.session.listing import list_after_review
from gh_address_cr.session.session import Session
from gh_address_cr.support.errors import BAD_INPUT, Failure, bad_input
from gh_address_cr.support.inputs import read_input
from gh_address_cr.support.text import json_text

_INVALID = "INVALID_FINDINGS_INPUT"


def intake_options[F: Callable[..., Any]](command: F) -> F:
    for option in (
        sink_option,
        click.option("--filter", type=click.Choice(FILTERS, False), default="none", help="Narrow to the change."),
        click.option("--sync", is_flag=True, help="Close this source's findings that are no longer reported."),
        click.option(
            "--path", "paths", multiple=True, help="The file or folder that the run covered. Repeat it for more."
        ),
        click.option("--source", metavar="NAME", help="Whose findings these are."),
        click.option("--format", metavar="NAME", help="Such as json, sarif, lines or diff. Default: recognise it."),
        click.option("--pattern", metavar="REGEX", help="Read lines by its groups: path, line, message, rule, level."),
    ):
        command = option(command)
    return command


input_option = click.option("--input", "file", metavar="FILE|-", help="A tool's findings.")


class WithProducerOptions(click.Command):
    def get_params(self, ctx: click.Context) -> list[click.Parameter]:
        if "producer_options" not in ctx.meta:
            producers = ctx.ensure_object(Invocation).app.producers.values()
            ctx.meta["producer_options"] = [o for p in producers if isinstance(p, TakesOptions) for o in p.options()]
        return [*ctx.meta["producer_options"], *super().get_params(ctx)]


@click.command(cls=WithProducerOptions)
@target_argument()
@input_option
@click.option("--producer", "producers", multiple=True, metavar="NAME", help="Run a plugin. Repeat it for more.")
@click.option(
    "--producer-timeout",
    type=click.FloatRange(0, min_open=True),
    default=1800,
    metavar="SECONDS",
    help="When a producer counts as hung (30 minutes).",
)
@intake_options
@click.option("--auto-simple", is_flag=True, help="The same as `address`.")
@lean_option
@pass_invocation
def review(
    invocation: Invocation,
    /,
    words: Sequence[str],
    file: str | None,
    producers: Sequence[str],
    producer_timeout: float,
    auto_simple: bool,
    lean: bool,
    **options: Any,
) -> int:
    """Take findings from a file, plugins or a model, and deliver them to a sink if there is one.

    With no input and no producer, it asks for findings through files in the workspace, and exits 6.

    \b
    Example:
      ruff check --output-format sarif | gh-address-cr review --input - --source ruff --sync --sink github
    """
    app = invocation.app
    selected = [
        name for name, each in app.producers.items() if isinstance(each, TakesOptions) and each.is_selected(options)
    ]
    names = list(dict.fromkeys([*(["input"] if file else []), *producers, *selected]))
    if auto_simple:
        if names or options["sink"]:
            raise click.UsageError("--auto-simple takes no findings and no sink.")
        return show_listing(invocation, words, "address", lean)
    check_lean(invocation, lean)
    defaults = (each.default_sink for each in map(app.producer, names) if isinstance(each, TakesOptions))
    options["sink"] = options["sink"] or next(filter(None, defaults), None)
    session = invocation.open(words, sink=options["sink"])
    settings = attrs.evolve(_settings(options, file, needs_source=bool(file or not names)), timeout=producer_timeout)
    if names:
        return show_review(invocation, session, _review(session, names, settings), lean=lean)
    return _by_handoff(invocation, session, settings, lean)


@click.command()
@target_argument()
@input_option
@intake_options
@pass_invocation
def findings(invocation: Invocation, /, words: Sequence[str], file: str | None, **options: Any) -> int:
    """Take a tool's findings into the session, without reading the forge.

    \b
    Example:
      mypy src | gh-address-cr findings --input - --source mypy --sync
    """
    session = invocation.open(words, sink=options["sink"])
    if not file:
        raise bad_input("MISSING_FINDINGS_INPUT", "No findings were given.", "Add `--input FILE`, or `--input -`.")
    settings = attrs.evolve(_settings(options, file, needs_source=True), offline=not options["sink"])
    return show_review(invocation, session, _review(session, ["input"], settings), offline=settings.offline)


@click.command(context_settings={"allow_interspersed_args": False})
@target_argument("[TARGET] COMMAND...")
@intake_options
@pass_invocation
def adapter(invocation: Invocation, /, words: Sequence[str], **options: Any) -> int:
    """Run a command, and take the findings that it prints. Our own options come before the target.

    \b
    Example:
      gh-address-cr adapter --sync acme/widgets 7 ruff check --output-format sarif
    """
    target, argv = invocation.split(words, free=True)
    session = invocation.open(target, sink=options["sink"])
    if not (argv := argv[1:] if list(argv[:1]) == ["--"] else argv):
        raise bad_input("MISSING_ADAPTER_COMMAND", "No command was given.", "Put the command after the target.")
    settings = _settings(options | {"argv": list(argv)}, None, needs_source=False)
    settings = attrs.evolve(settings, sources={"adapter": options["source"] or "adapter"})
    return show_review(invocation, session, _review(session, ["adapter"], settings))


@click.command("review-to-findings")
@target_argument()
@click.option("--input", "file", default="-", metavar="FILE|-", help="Text with `finding` blocks. Default: stdin.")
@click.option("--output", metavar="FILE|-", help="Where to write them too. Default: where `review` looks.")
@click.option("--workspace", type=click.Path(path_type=Path), metavar="DIR", help="The folder of the default output.")
@pass_invocation
def review_to_findings(
    invocation: Invocation, words: Sequence[str], file: str, output: str | None, workspace: Path | None
) -> int:
    """Turn `finding` blocks into findings JSON. It ingests nothing.

    \b
    Example:
      gh-address-cr review-to-findings acme/widgets 7 --input review.md
    """
    session = invocation.open(words)
    context = invocation.app.context
    try:
        request = ReviewRequest(
            source=session.source(),
            root=context.checkout.root if context.checkout else context.cwd,
            workspace=session.workspace,
            options={"data": read_input(file, _INVALID), "format": "blocks"},
        )
        rows = [_finding_row(finding) for finding in invocation.app.producer("input").produce(request).findings]
        if output != "-":
            path = Path(output) if output else (workspace or session.workspace) / handoff.CONVERTED
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(json_text(rows, indent=2), encoding="utf-8")
    except (Failure, OSError) as error:
        invocation.warn(str(error))
        return BAD_INPUT
    invocation.emit(rows)
    return 0


def show_review(
    invocation: Invocation, session: Session, result: ReviewResult | None, *, lean: bool = False, offline: bool = False
) -> int:
    if result and result.delivery:
        return invocation.show(render_delivery(session, result, result.delivery))
    if result and result.left_out and invocation.mode == "human":
        invocation.warn(left_out(result))
    view, listed = list_after_review(session, offline=offline)
    return invocation.show(render_findings(session, view, listed, result, lean=lean))


def _finding_row(finding: Finding) -> wire.Json:
    fields = ("title", "body", "path", "line", "severity", "category", "confidence")
    row = {name: getattr(finding, name) for name in fields} | {"head_sha": finding.head}
    return {name: value for name, value in row.items() if value is not None}


def _settings(options: Mapping[str, Any], file: str | None, *, needs_source: bool) -> ReviewSettings:
    if options["sync"] and needs_source and not options["source"]:
        message, remedy = "--sync needs to know whose findings to close.", "Add `--source NAME`."
        raise Failure(_INVALID, message, remedy, exit_code=BAD_INPUT, waiting_on="findings_input", status="BLOCKED")
    return ReviewSettings(
        options={**options, "data": read_input(file, _INVALID)} if file else options,
        sources={"input": options["source"] or "json"},
        sync=options["sync"],
        paths=options["paths"],
        filter=options["filter"],
        sink=options["sink"],
    )


def _review(session: Session, producers: Sequence[str], settings: ReviewSettings) -> ReviewResult:
    try:
        with redirect_stdout(sys.stderr):  # What a plugin prints must not spoil our JSON.
            return reviewing.review(session, producers, settings)
    except Failure as failure:
        failure.status = "BLOCKED" if failure.code == _INVALID else failure.status
        raise


def _by_handoff(invocation: Invocation, session: Session, settings: ReviewSettings, lean: bool) -> int:
    result = None
    if handed := handoff.handed_over(session):
        options = {**settings.options, "data": handed.data}
        settings = attrs.evolve(settings, options=options, head=session.ledger.state.requested_head)
        try:
            result = reviewing.review(session, ["input"], settings)
        except Failure as failure:
            if failure.code == _INVALID:
                failure.code, failure.message = "INVALID_PRODUCER_OUTPUT", f"{handed.path}: {failure.message}"
            raise
        session.ledger.record(HandedOver(name=handed.path.name, digest=handed.digest))
    view = session.view() if result else session.read(files=not lean)
    if handoff.is_reviewed(view) or (result and result.problems):
        if settings.sink and not result:
            result = reviewing.deliver_open_findings(session, view, settings)
        return show_review(invocation, session, result, lean=lean)
    request = handoff.request_review(session, view)
    return invocation.show(render_review_request(session, *list_after_review(session), request, lean=lean))
