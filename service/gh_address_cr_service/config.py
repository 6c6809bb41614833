"""The service's settings. Each field is a key of the TOML file, which `config_file` reads by these types."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal, NewType
from urllib.parse import urlsplit

import attrs

Command = NewType("Command", tuple[str, ...])  # A program and its arguments. No shell runs it.
Model = NewType("Model", str)  # PROVIDER:ID
Url = NewType("Url", str)
Count = NewType("Count", int)  # It may be 0, as no other number may.

GITHUB = "github"  # The one provider whose table may stand at the top, with no `provider.` before it.
SCRIPTS = (".py", ".sh", ".bash", ".js", ".mjs", ".cjs", ".ts", ".rb", ".pl", ".php", ".jar")


class OwnFile(str):
    """A command's word that names a file beside the config, perhaps after `--flag=`. The sandbox shows that file."""


@attrs.frozen(kw_only=True)
class Account:
    """Whom the service acts as on one forge."""

    host: str = ""
    app_id: int | str | None = None
    private_key_file: Path | None = None
    token_file: Path | None = None

    def __attrs_post_init__(self) -> None:
        if self.private_key_file and self.token_file:
            raise ValueError("give either an App's `private_key_file` or `token_file`")
        if not self.token_file and (self.app_id is None) != (self.private_key_file is None):
            raise ValueError("an App needs both `app_id` and `private_key_file`")


@attrs.frozen(kw_only=True)
class Tasks:
    token_folder: Path | None = None  # Where ro-token.json is, if not beside the config.
    models: tuple[Model, ...] = ()


@attrs.frozen(kw_only=True)
class Dashboard:
    host: str = "127.0.0.1"
    port: Count = Count(8377)
    url: Url | None = None  # Where people reach it, if not on loopback.


@attrs.frozen(kw_only=True)
class Lane:
    name: str
    reviewers: tuple[str, ...]
    instructions: str = ""
    match: Literal["any", "all"] = "any"
    paths: tuple[str, ...] = ()
    labels: tuple[str, ...] = ()
    title: tuple[str, ...] = ()
    min_files: Count | None = None
    max_files: Count | None = None

    def __attrs_post_init__(self) -> None:
        if not (self.name.strip() and self.reviewers):
            raise ValueError("a lane needs a `name` and at least one of `reviewers`")
        if not (self.paths or self.labels or self.title) and self.min_files is None and self.max_files is None:
            raise ValueError("a lane needs at least one rule: `paths`, `labels`, `title`, `min_files` or `max_files`")
        if self.max_files is not None and (self.min_files or 0) > self.max_files:
            raise ValueError("`min_files` is more than `max_files`")


@attrs.frozen(kw_only=True)
class Reviewer:
    """With neither a model nor a command, it is a person."""

    model: Model | None = None
    command: Command | None = None
    notify_url: Url | None = attrs.field(default=None, repr=False)

    def __attrs_post_init__(self) -> None:
        if self.model and self.command:
            raise ValueError("give either `model` or `command`")


@attrs.frozen(kw_only=True)
class Watched:
    name: str
    provider: str | None = None
    models: tuple[Model, ...] = ()
    model_base_url: Url | None = None
    adapter: Command | None = None
    changed_files_only: bool = True
    sync: bool = False
    approve: bool = False
    auto_submit: bool = False
    max_repository_reviews_per_day: int | None = None
    max_repository_tokens_per_day: int | None = None
    lanes: tuple[Lane, ...] = attrs.field(default=(), metadata={"key": "lane"})

    def __attrs_post_init__(self) -> None:
        if "@" in self.name.partition("://")[2].partition("/")[0]:
            raise ValueError("a repository's `name` must hold no credentials; put them in a `token_file`")
        if not (self.is_reviewed or self.lanes):
            raise ValueError("a repository needs `models`, an `adapter` or a [[repository.lane]]")
        if len({lane.name.casefold() for lane in self.lanes}) < len(self.lanes):
            raise ValueError("two lanes have the same `name`")

    @property
    def is_reviewed(self) -> bool:
        return bool(self.models or self.adapter)


@attrs.frozen(kw_only=True)
class Config:
    database_url: str = attrs.field(default="", repr=False)
    poll_seconds: float = 60
    concurrency: int = 8
    default_instructions: str = ""
    model_base_url: Url | None = None
    max_reviews_per_day: int = 20
    max_tokens_per_day: int = 5_000_000
    max_repository_reviews_per_day: int = 200
    max_repository_tokens_per_day: int = 20_000_000
    max_conversation_chars: int = 24_000
    sandbox: Literal["bubblewrap", "docker", "none"] | None = None
    sandbox_seconds: float = 300
    sandbox_memory_mb: int = 2048
    sandbox_paths: tuple[Path, ...] = ()
    sandbox_image: str = "python:3.15-slim"
    github: Account = Account()
    providers: dict[str, Account] = attrs.field(factory=dict, metadata={"key": "provider"})
    tasks: Tasks = Tasks()
    dashboard: Dashboard = Dashboard()
    repositories: tuple[Watched, ...] = attrs.field(default=(), metadata={"key": "repository"})
    reviewers: dict[str, Reviewer] = attrs.field(factory=dict, metadata={"key": "reviewer"})

    def __attrs_post_init__(self) -> None:
        if self.database_url and urlsplit(self.database_url).scheme.partition("+")[0] not in ("postgresql", "postgres"):
            raise ValueError("`database_url` must start with postgresql://. Leave it out to use SQLite")
        if self.github != Account() and GITHUB in self.providers:
            raise ValueError("give either [github] or [provider.github]")

    @property
    def accounts(self) -> dict[str, Account]:
        """By the provider's name."""
        return self.providers | ({GITHUB: self.github} if self.github != Account() else {})

    def base_url(self, watched: Watched | None) -> str | None:
        return (watched and watched.model_base_url) or self.model_base_url

    def model_options(self, watched: Watched | None, models: Sequence[str] = ()) -> dict[str, Any]:
        """For the AI reviewer, with the repository's models unless others are named."""
        return {
            "model": list(models or (watched.models if watched else ())),
            "model_base_url": self.base_url(watched),
            "default_instructions": self.default_instructions,
        }
