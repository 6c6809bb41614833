"""Turns the config's secret files into `Credentials`. A file is read at each use, so that it can be rotated."""

from functools import partial
from pathlib import Path

from gh_address_cr.api import Credentials, Failure, FailureKind, keep_secret
from gh_address_cr_service.config import Account


def credentials_of(account: Account) -> Credentials:
    return Credentials(
        host=account.host,
        token=partial(read_secret, account.token_file) if account.token_file else None,
        app_id=str(account.app_id or ""),
        private_key=partial(read_secret, account.private_key_file) if account.private_key_file else None,
    )


def read_secret(file: Path) -> str:
    try:
        secret = file.read_text(encoding="utf-8-sig").strip()
    except OSError as error:
        raise _unusable(file, str(error.strerror)) from None
    except UnicodeError:
        raise _unusable(file, "it is not saved as UTF-8") from None
    if not secret:
        raise _unusable(file, "it is empty")
    keep_secret(secret)
    return secret


def _unusable(file: Path, why: str) -> Failure:
    message, remedy = f"{file} cannot be used: {why}.", "Put the credential there, or name another file in the config."
    return Failure("CREDENTIAL_UNUSABLE", message, remedy, kind=FailureKind.SET_UP, waiting_on="credentials")
