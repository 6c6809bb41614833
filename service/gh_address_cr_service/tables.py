"""The service's tables, the same on SQLite and PostgreSQL. Times are seconds since the epoch."""

from typing import Any

import sqlalchemy as sa

VERSION = 2  # Raise it with any change to a released table. `migration` adds new tables and columns.
FINISHED = ("reviewed", "incomplete", "missing_instructions")  # Only a new head or `/review` ends these `pulls` states.
metadata = sa.MetaData()


class Text(sa.TypeDecorator[str]):
    """Anybody's text. PostgreSQL refuses NUL, and neither database takes half a surrogate pair."""

    impl = sa.Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: sa.Dialect) -> str | None:
        return value and value.replace("\0", "\ufffd").encode(errors="replace").decode()


def text(name: str, **more: Any) -> sa.Column[str]:
    return sa.Column(name, Text, nullable=False, default="", server_default="", **more)


def number(name: str, kind: type[sa.types.TypeEngine[Any]] = sa.BigInteger, **more: Any) -> sa.Column[Any]:
    return sa.Column(name, kind, nullable=False, default=0, server_default="0", **more)


def serial() -> sa.Column[int]:
    return sa.Column("id", sa.Integer, primary_key=True)


version = sa.Table("service_version", metadata, number("version"))

repositories = sa.Table(
    "repositories",
    metadata,
    text("key", primary_key=True),
    text("cursor"),
    text("error"),
    number("polled_at", sa.Double),
)

pulls = sa.Table(
    "pulls",
    metadata,
    text("key", primary_key=True),
    text("repository", index=True),
    *map(text, ("number", "url", "title", "head", "stamp", "state", "error", "job", "request", "submitted", "summary")),
    *map(number, ("attempts", "day", "reviews", "tokens")),
    number("is_draft", sa.Boolean),
    number("retry_at", sa.Double),
    number("updated_at", sa.Double),
    number("too_few"),
    *map(text, ("outcome", "reviewed_head", "review_url")),
    number("reviewed_at", sa.Double),
    sa.Column("findings", sa.Integer),
)

# What each repository's models have used on the last day on which they ran.
spending = sa.Table(
    "spending", metadata, text("repository", primary_key=True), *map(number, ("day", "reviews", "tokens"))
)

# Every command that was seen. Those that ask `/bot` are also the pull request's conversation.
commands = sa.Table(
    "commands",
    metadata,
    serial(),
    *map(text, ("pull", "comment", "word", "author", "thread", "message", "reply", "state")),
    sa.UniqueConstraint("pull", "comment", "word"),
)

tasks = sa.Table(
    "tasks",
    metadata,
    serial(),
    text("state", index=True),
    *map(text, ("text", "url", "reason_code", "reason", "job", "verdict")),
    number("attempts"),
    number("created_at", sa.Double),
    number("updated_at", sa.Double),
)

# One row: the key that signs assignments, and a count of the changes to the lanes, which open pages follow.
lane_state = sa.Table("lane_state", metadata, text("secret"), number("revision"))

submissions = sa.Table(
    "submissions",
    metadata,
    serial(),
    text("key", index=True),
    text("repository", index=True),
    *map(text, ("name", "number", "url", "title", "author", "forge_status", "submitter", "status")),
    number("round"),
    number("is_deleted", sa.Boolean),
    number("created_at", sa.Double),
    number("updated_at", sa.Double),
)

# An assignment's id is also that of its thread. `login` is the reviewer's name as it is compared.
assignments = sa.Table(
    "assignments",
    metadata,
    serial(),
    number("submission", sa.Integer, index=True),
    text("login", index=True),
    *map(text, ("lane", "reviewer", "kind", "runner", "instructions", "status", "reason", "delivery", "error")),
    number("too_few"),
    text("routed"),
)

# The pull request as it was when each round began.
rounds = sa.Table(
    "rounds",
    metadata,
    number("submission", sa.Integer, primary_key=True),
    number("round", primary_key=True),
    *map(text, ("head", "files")),
)

messages = sa.Table(
    "messages",
    metadata,
    serial(),
    number("thread", sa.Integer, index=True),
    *map(text, ("kind", "author", "status", "body")),
    number("round"),
    number("created_at", sa.Double),
)

people = sa.Table(
    "people",
    metadata,
    text("login", primary_key=True),
    text("token_hash", unique=True),
    number("is_admin", sa.Boolean),
    number("created_at", sa.Double),
)

sign_ins = sa.Table(
    "sign_ins", metadata, text("cookie_hash", primary_key=True), text("token_hash"), number("expires_at", sa.Double)
)

# What became of the dashboard's recent forms.
posts = sa.Table(
    "posts", metadata, text("id", primary_key=True), text("outcome"), number("created_at", sa.Double, index=True)
)

# The core's store, on PostgreSQL only. Its shared texts are those of the log "".
ledger_events = sa.Table(
    "ledger_events",
    metadata,
    text("log", primary_key=True),
    number("position", primary_key=True, autoincrement=False),
    text("body"),
    text("hash"),
)

ledger_texts = sa.Table(
    "ledger_texts", metadata, text("log", primary_key=True), text("name", primary_key=True), text("text")
)
