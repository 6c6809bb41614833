"""What commands are built from, a plugin's too. It imports little, since every command pays for it."""

import io
import os
import pkgutil
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from functools import cached_property
from typing import Any

import click

from gh_address_cr.support.errors import Failure
from gh_address_cr.support.text import json_text, redact, visible
lazy from gh_address_cr.cli.root import run
lazy from gh_address_cr.model.forge import Target
lazy from gh_address_cr.output.failures import render_failure
lazy from gh_address_cr.output.shown import Shown
lazy from gh_address_cr.plugins.loading import Plugins
lazy from gh_address_cr.plugins.sinks import Previews
lazy from gh_address_cr.policy.suggest import command
lazy from gh_address_cr.session.app import App
lazy from gh_address_cr.session.session import Session
lazy from gh_address_cr.session.targets import find_target

__all__ = ["Invocation", "LazyGroup", "output_flags", "pass_invocation", "target_argument", "usage_errors"]


class Invocation:
    """One command line: its app, its session and its output. A command returns its exit code, or None for 0."""

    def __init__(self, app: App | None = None) -> None:
        self.env: Mapping[str, str] = app.context.env if app else os.environ
        self.mode: str | None = None  # "human" or "machine", if either was asked for.
        self.words: list[str] = []  # The command's own name, such as ["agent", "publish"].
        self.provider: str | None = None
        self.pr: str | None = None
        self.target: Target | None = None
        self.session: Session | None = None
        self.failure_status: str | None = None  # The `status` of a failure that names none.
        self.failure: Failure | None = None
        self.crash: BaseException | None = None
        self._app = app
        self._is_in_the_loop = False  # It has looked for a target.

    @cached_property
    def plugins(self) -> Plugins:
        return self._app.plugins if self._app else Plugins(self.warn)

    @cached_property
    def app(self) -> App:
        return self._app or App(plugins=self.plugins, notify=self.progress)

    def find(self, words: Sequence[str]) -> Target:
        self._is_in_the_loop = True
        if words and self.pr:
            raise click.UsageError("Name the target once: either with --pr or without.")
        self.target = find_target(self.app, [self.pr] if self.pr else words, self.provider)
        return self.target

    def open(self, words: Sequence[str], *, sink: str | None = None, existing: bool = False) -> Session:
        """The target's session: a dry one if *sink* is a dry run."""
        target = self.find(words)
        session = Session(self.app, target, dry=sink is not None and isinstance(self.app.sink(sink), Previews))
        if existing and not session.ledger.state.opened:
            message, start = f"{target} has no session here.", command(target, "address")
            raise Failure("SESSION_NOT_FOUND", message, waiting_on="session", command=start)
        self.session, session.in_use = session, True
        return session

    def split(self, words: Sequence[str], *, free: bool = False) -> tuple[Sequence[str], Sequence[str]]:
        """The leading words that name a target, and the rest. A *free* rest may start with a path."""
        if not words or self.pr:
            size = 0
        elif "://" in words[0] or self.app.recognise(words[:1], self.provider):
            size = 1
        else:
            numbered = len(words) > 1 and words[1].isdigit() and ("/" in words[0] or not free)
            size = 2 if numbered or ("/" in words[0] and not free) else 0
        return words[:size], words[size:]

    def capture(self, argv: Sequence[str]) -> tuple[int, str, str]:
        """Run a command line as this invocation, with an empty stdin: its exit code, stdout and stderr.

        It swaps the process's streams, so only one thread may use it at a time.
        """
        ours, sys.stdin = sys.stdin, io.TextIOWrapper(io.BytesIO(), encoding="utf-8")
        try:
            with redirect_stdout(io.StringIO()) as out, redirect_stderr(io.StringIO()) as err:
                return run(argv, self), out.getvalue(), err.getvalue()
        finally:
            sys.stdin = ours

    def show(self, shown: Shown) -> int:
        """Print a result in the form that was asked for, and return its exit code."""
        self.failure = shown.failure
        shown.write_files()
        if shown.verbatim is None:
            self.emit(shown.document, shown.text, prose=shown.prose)
        else:
            click.echo(shown.verbatim)
        is_said = shown.failure and self.mode == "human" and sys.stdout.isatty()
        for warning in () if is_said else shown.warnings:
            self.warn(warning)
        return shown.exit_code

    def emit(self, document: object, text: str | Callable[[], str] | None = None, *, prose: bool = False) -> None:
        """Print JSON, or *text* under --human. A *prose* command prints its text unless under --machine."""
        if text is not None and (self.mode == "human" or (prose and self.mode is None)):
            self.say(text if isinstance(text, str) else text())
        else:
            click.echo(redact(json_text(document, indent=2 if sys.stdout.isatty() else None), shaped=False))

    def say(self, text: str) -> None:
        click.echo(visible(redact(text, shaped=False)))

    def warn(self, text: str) -> None:
        click.echo(visible(redact(text)), err=True)

    def progress(self, text: str) -> None:
        if sys.stderr.isatty():
            self.warn(text)

    def fail(self, failure: Failure) -> int:
        return self.show(render_failure(failure, self.target, self.failure_status, in_loop=self._is_in_the_loop))


pass_invocation = click.make_pass_decorator(Invocation, ensure=True)


class LazyGroup(click.Group):
    """Imports a command, from its place `module:attribute`, only when it is wanted."""

    def __init__(self, *args: Any, places: Mapping[str, click.Command | str], **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.places = dict(places)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.places)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        place = self.places.get(cmd_name)
        try:
            return pkgutil.resolve_name(place) if isinstance(place, str) else place
        except Exception as error:
            return _unavailable(cmd_name, error)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name, command, rest = super().resolve_command(ctx, args)
        ctx.ensure_object(Invocation).words += [name] if name else []
        return name, command, rest


def output_flags[F: Callable[..., Any]](command: F) -> F:
    """--machine and --human, which may come before or after the command."""

    def choose(ctx: click.Context, option: click.Parameter, given: bool) -> None:
        invocation = ctx.ensure_object(Invocation)
        if given and invocation.mode not in (None, option.name):
            raise click.UsageError("--machine and --human exclude each other.")
        invocation.mode = option.name if given else invocation.mode

    for flag, text in (("--human", "Print text."), ("--machine", "Print JSON.")):
        command = click.option(flag, is_flag=True, expose_value=False, callback=choose, help=text)(command)
    return command


def target_argument[F: Callable[..., Any]](metavar: str = "[TARGET]") -> Callable[[F], F]:
    """Gives a command `words` for `Invocation.open`, the other way to name a target, and the output flags."""

    def keep(ctx: click.Context, option: click.Parameter, value: str | None) -> None:
        setattr(ctx.ensure_object(Invocation), str(option.name), value)

    def decorate(command: F) -> F:
        for flag, value, text in (("--pr", "URL", "The target."), ("--provider", "NAME", "The target's forge.")):
            command = click.option(flag, metavar=value, expose_value=False, callback=keep, help=text)(command)
        return output_flags(click.argument("words", nargs=-1, metavar=metavar)(command))

    return decorate


@contextmanager
def usage_errors() -> Iterator[None]:
    """For a library call that checks how flags go together."""
    try:
        yield
    except Failure as failure:
        raise click.UsageError(str(failure)) from failure


def _unavailable(name: str, error: Exception) -> click.Command:
    """A command that could not be imported still shows in the help, and says why when it is run."""

    def explain(args: Sequence[str]) -> None:
        if isinstance(error, Failure):
            raise error
        raise Failure("PLUGIN_UNAVAILABLE", f"The command {name} failed to load: {error!r}.", "Reinstall its plugin.")

    return click.Command(
        name,
        callback=explain,
        params=[click.Argument(["args"], nargs=-1)],
        help=f"Unavailable: {error}",
        context_settings={"ignore_unknown_options": True},
    )
