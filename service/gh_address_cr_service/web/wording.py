"""Failures in words for somebody at a browser, who has no command line."""

import re

from gh_address_cr.api import Failure, FailureKind, redact

BUG = "This is a bug. The service's log has the cause."
_OPERATOR = "The service's operator can put that right."
_LATER = "Try again in a moment."
_REMEDIES = {
    "NOT_THE_SUBMITTER": "",
    "NO_MATCHING_LANE": "An admin can change the lanes under Settings.",
    "UNKNOWN_REPOSITORY": "An admin can add it under Settings.",
    "STALE_ROUND": "Read the new request. Your note is still in the form.",
    "THREAD_NOT_FOUND": "",
    "TASK_NOT_FOUND": "",
    "TASK_STATE_CONFLICT": "",
    "TASK_MODEL_MISSING": "An admin can give the repository a model under Settings.",
}
_REMEDIES_BY_KIND = {
    FailureKind.NO_LOGIN: _OPERATOR,
    FailureKind.SET_UP: _OPERATOR,
    FailureKind.NOT_FOUND: "Check the name, and that the service's account can see it.",
    FailureKind.RATE_LIMITED: "Try again later.",
    FailureKind.TIMED_OUT: _LATER,
    FailureKind.UNAVAILABLE: _LATER,
    FailureKind.UNREACHABLE: _LATER,
}
_CODE = re.compile(r"\b[A-Z]+(?:_[A-Z]+)+: ")
_FLAG_ASIDE = re.compile(r" \(--[a-z-]+\)")
_MODEL_ANSWER = re.compile(r"status_code: (\d+), model_name: [^,]*, body: (?:None)?")
_DICT = re.compile(r"""\[?\{\s*["'](?:.*\}\]?|.*)""")  # It may have been cut short.
_DICTS_MESSAGE = re.compile(r"""["'](?:message|error|detail)["']:\s*(["'])(.*?)(?:(?<!\\)\1|$)""")
_FOR_A_TERMINAL = re.compile(
    r"(?<![\w-])--[a-z]|^Run\b|`(?:lanes|task|watch|doctor|gh|glab|git|pip)\b|\bgh auth\b|\b[Ss]et [A-Z]+_[A-Z_]+"
)


def in_page_words(failure: Failure) -> str:
    remedy = _REMEDIES.get(failure.code, _REMEDIES_BY_KIND.get(failure.kind, failure.remedy))
    return plain(f"{failure.message} {remedy}")


def plain(text: str) -> str:
    """A failure that was stored as text, without its code, its commands and a server's raw answer."""
    text = _FLAG_ASIDE.sub("", _CODE.sub("", redact(text)))
    text = _DICT.sub(_message_of, _MODEL_ANSWER.sub(r"HTTP \1, ", text))
    cause, *more = re.split(r"(?<=[.?…])\s+(?=[A-Z`])", text.strip())
    kept = [sentence for sentence in more if not _FOR_A_TERMINAL.search(sentence)]
    return " ".join((cause, *kept)).replace("`", "")


def _message_of(raw: re.Match[str]) -> str:
    return "; ".join(found[2].rstrip(".") for found in _DICTS_MESSAGE.finditer(raw[0])) or "with no reason given"
