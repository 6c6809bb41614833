"""`doctor`."""

from collections.abc import Sequence

import click

from gh_address_cr.cli.kit import Invocation, pass_invocation, target_argument
from gh_address_cr.support.errors import Failure
lazy from gh_address_cr.output.upkeep import render_diagnosis
lazy from gh_address_cr.session.diagnosis import diagnose
lazy from gh_address_cr.session.targets import is_bare_number, repositories_of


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
    names_change = invocation.pr or len(words) > 1 or (words and (is_bare_number(words[0]) or app.recognise(words)))
    target = invocation.find(words) if names_change else None
    repositories = [target.repository] if target else repositories_of(app, words[0]) if words else []
    if words and not repositories:
        raise Failure("INVALID_REPO", f"{words[0]!r} is no repository.", "Write it as OWNER/REPO.", status="FAILED")
    repository = repositories[0] if repositories else None
    return invocation.show(render_diagnosis(diagnose(app, repository, target), repository, target))
