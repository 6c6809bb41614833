"""Words why a check failed, within what a listing can afford."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gh_address_cr.model.checks import Annotation, Explanation
from gh_address_cr.support.text import excerpt, redact

_ANSWERS = {True: "yes", False: "no", None: "unknown"}


class Room(NamedTuple):
    """How much of each part is shown. Sizes are in characters."""

    summary: int
    annotations: int
    annotation: int
    log_lines: int
    log: int


BRIEF = Room(summary=500, annotations=4, annotation=160, log_lines=60, log=1500)
AMPLE = Room(summary=4000, annotations=20, annotation=300, log_lines=300, log=12_000)


def facts(explanation: Explanation, base: str) -> str:
    attempt = f"Attempt {explanation.attempt}. " if explanation.attempt else ""
    step = f" Failed step: {excerpt(redact(explanation.step.name), 100)}" if explanation.step else ""
    return f"{attempt}Also fails on {base}: {_ANSWERS[explanation.fails_on_base]}.{step}"


def details(explanation: Explanation, log: str, room: Room) -> str:
    """The forge's summary and the annotations, without those that only repeat *log*."""
    summary = redact(explanation.summary).strip()
    summary = summary if len(summary) <= room.summary else f"{summary[: room.summary]}…"
    news = [each for each in dict.fromkeys(explanation.annotations) if not _repeats(each, log)]
    return "\n".join(filter(None, (summary, *_annotations(news, explanation.unread_annotations, room))))


def _repeats(annotation: Annotation, log: str) -> bool:
    return annotation.message.strip() in log and annotation.path in log


def _annotations(annotations: Sequence[Annotation], unread: int, room: Room) -> Iterator[str]:
    shown = sorted(annotations, key=lambda annotation: not annotation.is_failure)[: room.annotations]
    for annotation in shown:
        place = ":".join(str(part) for part in (annotation.path, annotation.line) if part)
        parts = (place, "" if annotation.is_failure else "warning", annotation.message)
        yield "- " + excerpt(redact(": ".join(filter(None, parts))), room.annotation + len(place[:200]))
    if rest := len(annotations) - len(shown) + unread:
        yield f"- and {rest} more"
