"""The globs of a lane's `paths`."""

import re
from functools import lru_cache

from wcmatch import glob

from gh_address_cr.api import Failure, bad_input

_FLAGS = glob.GLOBSTAR | glob.DOTGLOB | glob.BRACE | glob.FORCEUNIX
_BRACKETS = re.compile(r"\[[!^]?+\]?+[^\]/]*+\]")
_BRACES = re.compile(r"\{[^{}]*+\}")
_LONGEST = 1000
# Each is looked for in what is left of a glob once its [sets] and {choices} are gone.
_SLIPS = (
    (r"[,;]|\*(?:\.\w+)?\s+\S*[*/]", "looks like several globs. Put one on each line"),
    (r"[\[{}]", "has a bracket with no partner"),
    (r"^[\"'].*[\"']$", "is in quotes. Leave them out"),
    (r"^\^|\$$|\|", "looks like a regular expression. In a glob, * is any text and {a,b} is either"),
    (r"[^/]\*\*|\*\*[^/]", "has ** inside a name, where it crosses no folders. Write it alone, as in src/**/*.py"),
    (r"//|(?:^|/)\.\.?(?:/|$)", "can match no file. Write the path from the repository's root"),
)


def normal(pattern: str) -> str:
    pattern = pattern.strip().removeprefix("!").replace("\\", "/").removeprefix("./").lstrip("/")
    return f"{pattern}**" if pattern.endswith("/") or not pattern else pattern


@lru_cache(maxsize=4096)
def compiled(pattern: str) -> re.Pattern[str]:
    try:
        return re.compile("|".join(glob.translate(pattern, flags=_FLAGS)[0]))
    except Exception as error:  # wcmatch does not export its own.
        message = f"The path pattern {pattern} cannot be used: {error}."
        raise bad_input("INVALID_CONFIG", message, "Simplify it.") from None


def slip_in(pattern: str) -> str:
    """Why a glob would not do what its writer meant, or nothing."""
    if len(pattern) > _LONGEST:
        return f"A glob has at most {_LONGEST:,} characters."
    for group in _BRACKETS.findall(pattern):
        if any(first > last for first, last in re.findall(r"([^\[])-([^\]])", group)):
            return f"{pattern} has a range that runs backwards."
    plain = _BRACKETS.sub("x", normal(pattern))
    while _BRACES.search(plain):
        plain = _BRACES.sub("x", plain)
    for sign, why in _SLIPS:
        if re.search(sign, plain):
            return f"{pattern} {why}."
    try:
        compiled(normal(pattern))
    except Failure as failure:
        return str(failure)
    return ""
