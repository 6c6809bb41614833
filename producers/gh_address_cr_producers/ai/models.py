"""Turns `PROVIDER:ID` names into models. An SDK takes up to a second to import, so only those in use are loaded."""

import gc
import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from typing import Any, Literal
from urllib.parse import urlsplit

import attrs
lazy import anthropic
lazy import openai
lazy import pydantic_ai
lazy from pydantic_ai.models import Model
lazy from pydantic_ai.models.anthropic import AnthropicModel
lazy from pydantic_ai.models.openai import OpenAIChatModel, OpenAIResponsesModel
lazy from pydantic_ai.models.openrouter import OpenRouterModel
lazy from pydantic_ai.profiles import ModelProfile
lazy from pydantic_ai.providers.anthropic import AnthropicProvider
lazy from pydantic_ai.providers.openai import OpenAIProvider
lazy from pydantic_ai.providers.openai_compatible import OpenAICompatibleProvider
lazy from pydantic_ai.providers.openrouter import OpenRouterProvider

from gh_address_cr.api import Failure, FailureKind, bad_input, keep_secret, missing_extra

Wire = Literal["responses", "chat", "openrouter", "anthropic"]


@attrs.frozen
class _Provider:
    wire: Wire
    url: str
    key_variable: str
    url_variable: str


_OPENAI = _Provider("responses", "https://api.openai.com/v1", "OPENAI_API_KEY", "OPENAI_BASE_URL")
_PROVIDERS = {
    "openai": _OPENAI,
    "openai-responses": _OPENAI,
    "anthropic": _Provider("anthropic", "https://api.anthropic.com", "ANTHROPIC_API_KEY", "ANTHROPIC_BASE_URL"),
    "openrouter": _Provider("openrouter", "https://openrouter.ai/api/v1", "OPENROUTER_API_KEY", "OPENROUTER_BASE_URL"),
    "kimi-coding": _Provider("anthropic", "https://api.kimi.com/coding", "KIMI_API_KEY", "KIMI_CODING_BASE_URL"),
}
_SDK_VENDORS = ("openai", "openai-responses", "anthropic")
_PROTOCOL_HEADERS = ("accept", "content-type", "user-agent", "anthropic-version", "x-stainless-")
_ROUTER_HEADERS = ("http-referer", "x-title")
_OPENAI_ACCOUNT_HEADERS = ("openai-organization", "openai-project")
# Models that think, as DeepSeek's and Moonshot's do by default, refuse to be forced to call a tool.
_UNFORCED = re.compile(r"deepseek|moonshot|kimi", re.I)
LONGEST_ANSWER = 16_000  # Anthropic's API demands a limit, and wants streaming for one much above this.


@attrs.frozen(kw_only=True)
class Endpoint:
    """Where one model is served, and how to speak to it."""

    provider: str
    id: str
    wire: Wire
    url: str
    key: str = attrs.field(repr=False)
    takes_sdk_headers: bool = False  # The headers that the environment gives the SDK are meant for this server.

    def __str__(self) -> str:
        return f"{self.provider}:{self.id}"


def endpoints(names: Sequence[str], base_url: str | None, env: Mapping[str, str]) -> tuple[Endpoint, ...]:
    """Check the names, their keys and the installation. This imports no SDK and sends nothing."""
    if not names:
        raise bad_input(
            "MODEL_REQUIRED",
            "No model is named.",
            "Pass --model PROVIDER:ID, set GH_ADDRESS_CR_MODEL, or set `model` in the config file.",
        )
    if not all(map(find_spec, ("pydantic_ai", "openai", "anthropic"))):
        raise missing_extra("ai")
    return tuple(_endpoint(name.strip(), base_url, env) for name in names)


def connect(endpoint: Endpoint) -> Model:
    """The model at *endpoint*. Nothing is sent yet."""
    is_anthropic = endpoint.wire == "anthropic"
    _load("anthropic" if is_anthropic else "openai")
    return _anthropic(endpoint) if is_anthropic else _openai(endpoint)


@cache
def _load(sdk: str) -> None:
    """An SDK is a mass of objects that last. Scanning them costs the collector half a second, mostly at exit."""
    gc.disable()
    try:
        pydantic_ai.BANNER_ENABLED = False  # The banner also asks a remote host for the latest version.
        import_module(f"pydantic_ai.models.{sdk}")
        gc.freeze()
    finally:
        gc.enable()


def _endpoint(name: str, base_url: str | None, env: Mapping[str, str]) -> Endpoint:
    prefix, _, model_id = name.partition(":")
    prefix = prefix.lower()
    if prefix not in _PROVIDERS or not model_id:
        remedy = f"Write PROVIDER:ID, where PROVIDER is one of {', '.join(_PROVIDERS)}."
        raise bad_input("INVALID_MODEL", f"{name!r} names no model.", remedy)
    provider = _PROVIDERS[prefix]
    url = _checked_url(base_url or env.get(provider.url_variable) or provider.url)
    is_custom = bool(base_url) or url != provider.url
    key = env.get(provider.key_variable, "").strip()
    keep_secret(key)
    if not (key or is_custom) or not (key.isascii() and key.isprintable()):
        message, remedy = f"{name} needs an API key.", f"Set {provider.key_variable} to one."
        raise Failure("MODEL_KEY_MISSING", message, remedy, kind=FailureKind.NO_LOGIN, waiting_on="credentials")
    # Chat completions is the one API that every compatible server has.
    speaks_chat = is_custom if prefix == "openai" else bool(base_url) and prefix != "openai-responses"
    wire = "chat" if speaks_chat else provider.wire
    is_sdks_own = prefix in _SDK_VENDORS and not base_url
    return Endpoint(provider=prefix, id=model_id, wire=wire, url=url, key=key or "none", takes_sdk_headers=is_sdks_own)


def _checked_url(url: str) -> str:
    try:
        parts = urlsplit(url.strip())
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            return parts.geturl().rstrip("/")
    except ValueError:
        pass
    raise bad_input("INVALID_MODEL", f"{url!r} is no base URL.", "Write one such as http://localhost:8080/v1.")


def _anthropic(endpoint: Endpoint) -> Model:
    provider = AnthropicProvider(api_key=endpoint.key, base_url=endpoint.url)
    headers = _headers(endpoint, provider.client.default_headers, anthropic.omit, {"X-Api-Key": endpoint.key})
    settings: Any = {"max_tokens": LONGEST_ANSWER, "extra_headers": headers}
    if endpoint.provider == "anthropic":
        settings["cache"] = True
    return AnthropicModel(endpoint.id, provider=provider, settings=settings, profile=_profile(endpoint))


def _openai(endpoint: Endpoint) -> Model:
    def settings(client: openai.AsyncOpenAI, **more: object) -> Any:
        login = {"Authorization": f"Bearer {endpoint.key}"}
        return {"extra_headers": _headers(endpoint, client.default_headers, openai.omit, login), **more}

    name, profile = endpoint.id, _profile(endpoint)
    if endpoint.wire == "responses":
        own = OpenAIProvider(endpoint.url, endpoint.key)
        unstored = settings(own.client, openai_store=False)
        return OpenAIResponsesModel(name, provider=own, settings=unstored, profile=profile)
    if endpoint.wire == "openrouter":
        router = OpenRouterProvider(api_key=endpoint.key, base_url=endpoint.url)
        return OpenRouterModel(name, provider=router, settings=settings(router.client, cache=True), profile=profile)
    server = OpenAICompatibleProvider("compatible", base_url=endpoint.url, api_key=endpoint.key)
    return OpenAIChatModel(name, provider=server, settings=settings(server.client), profile=profile)


def _profile(endpoint: Endpoint) -> ModelProfile | None:
    return {"supports_forced_tool_choice": False} if _UNFORCED.search(f"{endpoint} {endpoint.url}") else None


def _headers(endpoint: Endpoint, defaults: Iterable[str], omit: object, login: Mapping[str, str]) -> dict[str, object]:
    """An SDK adds headers from its vendor's variables, such as a gateway's secret. No other server may get them."""
    if endpoint.takes_sdk_headers:
        foreign = () if endpoint.url == _OPENAI.url else _OPENAI_ACCOUNT_HEADERS
        return {name: omit for name in defaults if name.lower() in foreign}
    kept = (*_PROTOCOL_HEADERS, *(_ROUTER_HEADERS if endpoint.wire == "openrouter" else ()))
    return {name: omit for name in defaults if not name.lower().startswith(kept)} | dict(login)
