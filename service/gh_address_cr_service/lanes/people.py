"""Who may use the dashboard. Tokens and cookies are long random texts, of which only a hash is stored."""

import secrets
import time

import attrs
import sqlalchemy as sa

from gh_address_cr.api import bad_input, digest
from gh_address_cr_service.lanes.rules import login_of
from gh_address_cr_service.service import Service
from gh_address_cr_service.tables import people, sign_ins

SIGN_IN_SECONDS = 30 * 86_400
_PERSON = sa.select(people.c.login.label("name"), people.c.is_admin, people.c.created_at)


@attrs.frozen
class Person:
    name: str
    is_admin: bool
    created_at: float


def checked_name(name: str) -> str:
    if not (login_of(name) and name.isprintable() and len(name) <= 100):
        raise bad_input("INVALID_NAME", f"{name[:100]!r} is no name.", "Give the one that the lanes' `reviewers` use.")
    return name.strip()


def issue_token(service: Service, name: str, *, is_admin: bool = False) -> str:
    """It replaces the person's earlier one."""
    login, token = login_of(checked_name(name)), f"lanes_{secrets.token_hex(24)}"
    with service.database.transaction("people") as connection:
        connection.execute(people.delete().filter_by(login=login))
        row = {"login": login, "token_hash": _hash(token), "is_admin": is_admin, "created_at": time.time()}
        connection.execute(people.insert().values(row))
    return token


def revoke_token(service: Service, name: str) -> None:
    if not service.database.write(people.delete().filter_by(login=login_of(name))):
        raise bad_input("TOKEN_NOT_FOUND", f"{name} has no token.", "`lanes token` lists who has one.")


def list_people(service: Service) -> list[Person]:
    return [Person(**row._asdict()) for row in service.database.rows(_PERSON.order_by(people.c.login))]


def sign_in(service: Service, token: str) -> str | None:
    """A new cookie, if the token is good. It lasts no longer than the token."""
    token_hash, cookie, now = _hash(token.strip()), secrets.token_urlsafe(32), time.time()
    if not service.database.rows(_PERSON.filter_by(token_hash=token_hash)):
        return None
    with service.database.transaction() as connection:
        connection.execute(sign_ins.delete().where(sign_ins.c.expires_at < now))
        row = {"cookie_hash": _hash(cookie), "token_hash": token_hash, "expires_at": now + SIGN_IN_SECONDS}
        connection.execute(sign_ins.insert().values(row))
    return cookie


def sign_out(service: Service, cookie: str) -> None:
    service.database.write(sign_ins.delete().filter_by(cookie_hash=_hash(cookie)))


def signed_in(service: Service, cookie: str) -> Person | None:
    query = _PERSON.join(sign_ins, sign_ins.c.token_hash == people.c.token_hash)
    rows = service.database.rows(
        query.where(sign_ins.c.cookie_hash == _hash(cookie), sign_ins.c.expires_at > time.time())
    )
    return Person(**rows[0]._asdict()) if rows else None


def _hash(secret: str) -> str:
    return digest(secret, length=64)
