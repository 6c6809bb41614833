"""What a review is asked to do. A flag wins over the environment, and that over the user's config file."""

import tomllib
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, Protocol

import attrs
import platformdirs

from gh_address_cr import PROGRAM
from gh_address_cr.api import Context, Failure, bad_input
from gh_address_cr_producers.ai.folder import Folder
from gh_address_cr_producers.ai.models import Endpoint, endpoints

_LARGEST_BOUND = 10**9


@attrs.frozen(kw_only=True)
class Bounds:
    max_tokens: int = 2_000_000
    max_turns: int = 20
    max_seconds: int = 900
    max_findings: int = 20
    max_parallel: int = 4
    max_part_chars: int = 60_000


class Purse(Protocol):
    """Tokens that several reviews share. Each request to a model is paid for as it is made."""

    def reserve(self, tokens: int) -> int:
        """Take them and return what is left. If nothing would be, take none and return 0."""

    def charge(self, tokens: int) -> None:
        """Take them whatever is left. A negative number gives some back."""


@attrs.frozen(kw_only=True)
class Settings:
    endpoints: tuple[Endpoint, ...]
    bounds: Bounds
    debug: bool = False
    keep_workspace: bool = False
    # The rest are for programs, and have no flag.
    default_instructions: str = ""  # Used if the base has none.
    extra_instructions: str = ""
    scratch: str | None = None  # Where the workspace is made, if not in the state directory.
    require_instructions: bool = False
    cancelled: Callable[[], bool] = lambda: False  # Asked before each model request.
    purse: Purse | None = None
    tools: Callable[[Folder], Sequence[Any]] | None = None  # Makes pydantic-ai tools, in place of `file_tools`.


def load_settings(options: Mapping[str, Any], context: Context) -> Settings:
    given = {name: value for name, value in options.items() if value not in (None, (), [])}
    # A program that names its own models has its own configuration.
    values = _config(options.get("config"), context.cwd) if "config" in options or "model" not in given else {}
    if names := [name for name in context.env.get("GH_ADDRESS_CR_MODEL", "").split(",") if name.strip()]:
        values["model"] = names
    values |= given
    models = values.get("model", ())
    bounds = {name: _bound(name, values[name]) for name in attrs.fields_dict(Bounds) if name in values}
    plain = attrs.fields_dict(Settings).keys() - {"endpoints", "bounds"}
    return Settings(
        endpoints=endpoints([models] if isinstance(models, str) else models, values.get("model_base_url"), context.env),
        bounds=Bounds(**bounds),
        **{name: given[name] for name in plain & given.keys()},
    )


def _bound(name: str, value: object) -> int:
    if type(value) is not int or not 1 <= value <= _LARGEST_BOUND:
        remedy = f"Give a whole number from 1 to {_LARGEST_BOUND:,}."
        raise bad_input("INVALID_ARGUMENTS", f"--{name.replace('_', '-')} (`{name}`) cannot be {value!r}.", remedy)
    return value


def _config(named: Path | str | None, cwd: Path) -> dict[str, Any]:
    """Never a file that the checkout chose: it could send the API key to another host."""
    path = cwd / named if named else platformdirs.user_config_path(PROGRAM, appauthor=False) / "config.toml"
    if not named and not path.exists():
        return {}
    try:
        values = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError, RecursionError) as error:
        raise _invalid(path, f"it cannot be read as TOML in UTF-8 ({error})") from error
    known = ("model", "model_base_url", *attrs.fields_dict(Bounds))
    for key, value in values.items():
        if key not in known:
            raise _invalid(path, f"`{key}` is not one of {', '.join(known)}")
        texts = value if key == "model" and isinstance(value, list) else [value]
        if key.startswith("model") and not all(isinstance(text, str) for text in texts):
            raise _invalid(path, f"`{key}` must be text in quotes")
    return values


def _invalid(path: Path, reason: str) -> Failure:
    return bad_input("INVALID_CONFIG", f"{path}: {reason}.", "Correct the file, or name another with --config.")
