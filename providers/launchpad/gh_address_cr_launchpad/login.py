"""`launchpad login`: Launchpad's OAuth token exchange."""

import shlex
import sys
from pathlib import Path
from tempfile import NamedTemporaryFile
from urllib.parse import parse_qs, urlencode

import attrs
import click
import platformdirs

from gh_address_cr import PROGRAM
from gh_address_cr.api import Failure, FailureKind, bad_input, keep_secret
from gh_address_cr.cli.kit import Invocation, pass_invocation
lazy from gh_address_cr_launchpad.client import Client
lazy from gh_address_cr_launchpad.entries import unreadable_reply
lazy from gh_address_cr_launchpad.failures import AUTH


@click.group()
def launchpad() -> None:
    """Set up access to Launchpad.

    \b
    Example:
      gh-address-cr launchpad login
    """


@launchpad.command()
@click.option(
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Where to save the token. The default is launchpad.env in your configuration folder.",
)
@pass_invocation
def login(invocation: Invocation, output: Path | None) -> None:
    """Get a Launchpad token, and save it in a file that only you can read.

    \b
    Example:
      gh-address-cr launchpad login --output ~/.launchpad.env
    """
    logged_out = {name: value for name, value in invocation.env.items() if not name.startswith("LP_ACCESS_")}
    client = Client(attrs.evolve(invocation.app.context, env=logged_out))
    token, secret = _exchange(client, "+request-token")
    page = f"{client.instance.web()}/+authorize-token?{urlencode({'oauth_token': token})}"
    invocation.warn(f'Open this page, and choose a level that starts with "Change":\n\n    {page}\n\nThen press Enter.')
    sys.stdin.readline()
    token, secret = _exchange(client, "+access-token", secret, oauth_token=token)

    file = (output or platformdirs.user_config_path(PROGRAM, appauthor=False) / "launchpad.env").absolute()
    settings = {"LP_ACCESS_TOKEN": token, "LP_ACCESS_SECRET": secret, "LP_CONSUMER_KEY": client.consumer_key}
    _save(file, settings | {"LP_API_ROOT": client.instance.api})
    invocation.warn("Saved the token. To load it into this shell and check it, run:")
    invocation.say(f". {shlex.quote(str(file))} && {PROGRAM} doctor")


def _exchange(client: Client, page: str, secret: str = "", **more: str) -> tuple[str, str]:
    form = {"oauth_consumer_key": client.consumer_key, "oauth_signature_method": "PLAINTEXT", **more}
    try:
        reply = parse_qs(client.post_form(f"{client.instance.web()}/{page}", form | {"oauth_signature": f"&{secret}"}))
    except Failure as failure:
        if failure.kind is not FailureKind.NO_LOGIN:
            raise
        message, remedy = "The token was not authorized.", "Choose a level in the browser before you press Enter."
        raise AUTH.failure(message, remedy) from failure
    if not {"oauth_token", "oauth_token_secret"} <= reply.keys():
        raise unreadable_reply()
    keep_secret(reply["oauth_token_secret"][0])
    return reply["oauth_token"][0], reply["oauth_token_secret"][0]


def _save(file: Path, settings: dict[str, str]) -> None:
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        # A temporary file is private from its first byte, whatever the mode of the one that it replaces.
        with NamedTemporaryFile("w", encoding="utf-8", newline="\n", dir=file.parent, delete=False) as scratch:
            scratch.writelines(f"export {name}={shlex.quote(value)}\n" for name, value in settings.items())
        Path(scratch.name).replace(file)
    except OSError as error:
        message = f"The token could not be saved in {file}: {error.strerror}."
        raise bad_input("OUTPUT_UNWRITABLE", message, "Log in again with another --output.") from error
