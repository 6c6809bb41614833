"""Keeps other people's text inert: in a terminal, in Markdown, and free of secrets."""

import hashlib
import json
import os
import re
lazy from urllib.parse import unquote

# Control characters but tab and newline, and the invisible ones that hide or reorder text.
_INVISIBLE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u061c\u200b\u200e\u200f\u2028-\u202e\u2060-\u2069\ud800-\udfff\ufeff"
    "\U000e0000-\U000e007f]"
)
_SECRET = re.compile(
    r"\b(?:gh[pousr]_[\w.-]{20,}|github_pat_\w{20,}|(?:sk|glpat)-[\w-]{20,}|xox[abprs]-[\w-]{10,}"
    r"|A[KS]IA[0-9A-Z]{16}|AIza[\w-]{35}|pypi-AgE[\w-]{50,}|(?:npm|hf|[rs]k_live)_[A-Za-z0-9]{24,}"
    r"|eyJ[\w-]{10,1000}+\.[\w-]{10,}+\.[\w-]{10,})"
    r"|-----BEGIN [A-Z ]*PRIVATE KEY-----[\w\s+/=:,]*(?:-----END [A-Z ]*PRIVATE KEY-----)?"
)
_SECRET_NAME = re.compile(r"(?:TOKEN|SECRET|PASSWORD|API_KEY)$")
_known_secrets = {value for name, value in os.environ.items() if _SECRET_NAME.search(name) and len(value) >= 12}
_known_passwords: set[str] = set()
# Where a password stands: in a URL, or after its name in a connection string.
_PASSWORD = re.compile(r"""(://[^\s:/@]{0,200}:)([^\s@/]{1,200})(?=@)|(password ?= ?['"]?)([^\s&;'"]{1,200})""", re.I)


def visible(text: str) -> str:
    """*text* with each control or invisible character spelt out, so that it cannot drive a terminal."""
    return _INVISIBLE.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))


def json_text(document: object, *, indent: int | None = None) -> str:
    """JSON that is as safe on a terminal as `visible` text."""
    text = json.dumps(document, ensure_ascii=False, indent=indent, separators=None if indent else (",", ":"))
    return _INVISIBLE.sub(lambda found: json.dumps(found[0])[1:-1], text)


def keep_secret(value: str) -> None:
    """Have `redact` mask *value* from now on. Call it for each credential that you load."""
    if len(value) >= 8:
        _known_secrets.add(value)


def keep_password(value: str) -> None:
    """Like `keep_secret`, but one that may be a mere word, such as `postgres`, is masked only where it is one."""
    _known_passwords.add(value)
    if len(value) >= 16 or (re.search("[0-9]", value) and re.search("[^0-9]", value)):
        keep_secret(value)


def _without_password(found: re.Match[str]) -> str:
    lead, word = filter(None, found.groups())
    return f"{lead}[redacted]" if {word, unquote(word)} & _known_passwords else found[0]


def redact(text: str, *, shaped: bool = True) -> str:
    """*text* without this process's credentials and, if *shaped*, anything that looks like a well-known one."""
    for secret in tuple(_known_secrets):
        text = text.replace(secret, "[redacted]")
    if _known_passwords:
        text = _PASSWORD.sub(_without_password, text)
    return _SECRET.sub("[redacted]", text) if shaped else text


def digest(*parts: object, length: int = 16) -> str:
    """A short, stable name for *parts*."""
    return hashlib.sha256("\0".join(map(str, parts)).encode(errors="replace")).hexdigest()[:length]


def _longest_backticks(text: str) -> int:
    return max(map(len, re.findall("`+", text)), default=0)


def code_span(text: str) -> str:
    """*text* as inline Markdown code that it cannot break out of."""
    ticks, pad = "`" * (_longest_backticks(text) + 1), " " * ("`" in text)
    return f"{ticks}{pad}{' '.join(text.splitlines())}{pad}{ticks}"


def fenced(text: str, language: str = "") -> str:
    """*text* as a Markdown code block that it cannot break out of."""
    fence = "`" * max(3, _longest_backticks(text) + 1)
    return f"{fence}{language}\n{text}\n{fence}" if text else f"{fence}{language}\n{fence}"


def without_mentions(text: str) -> str:
    """*text* with a word joiner in each mention, so that posting it pings nobody."""
    return re.sub(r"(?<![A-Za-z0-9])(@|&#0*64;|&#x0*40;|&commat;)(?=[\w&])", "\\1\u2060", text, flags=re.I)


def excerpt(text: str, length: int) -> str:
    """The start of *text*, on one line."""
    line = " ".join(text.split())
    return line if len(line) <= length else line[: length - 1] + "…"
