"""Cursor Bugbot."""

from gh_address_cr_producers.bots.rules import (
    LINES,
    Layout,
    boilerplate,
    detail,
    finding,
    fold,
    heading,
    marker,
    notice,
    small,
    summary,
    text,
)
from gh_address_cr_producers.bots.signs import Saying, Signs

_LEVEL = text("(?P<level>Critical|High|Medium|Low) Severity$")
_LOCATIONS = rf"LOCATIONS START\s+(?P<path>[^\n#]{{1,500}})#L{LINES}"

LAYOUT = Layout(
    [
        finding(heading().before(_LEVEL, marker("DESCRIPTION START|(?:Critical|High|Medium|Low) Severity"))),
        detail(_LEVEL),
        detail(marker(rf"{_LOCATIONS}\s+LOCATIONS END$")),
        detail(marker(rf"{_LOCATIONS}\n(?P<title>(?s:.+))\nLOCATIONS END$"), says="Also at: "),
        boilerplate(
            small(), fold(r"Additional Locations \("), text(r"Fix in (?:Cursor|Web)\b.{0,20}$").linking("cursor.com")
        ),
        notice(
            text(r"Bugbot (?:couldn.t run|is paused|free trial)|This PR is being reviewed by Cursor Bugbot").until(),
            text("Cursor Agent can help with this pull request").until(),
        ),
        summary(
            text(r"(?:Cursor )?Bugbot (?:has )?reviewed your changes.{0,40} found (?:no|\d+) [\w ]{1,30}[.!]?$"),
            text(r"There (?:is|are) \d+ total unresolved issues? \(including [\w ]{1,40}\)\.$"),
        ),
    ]
)

SIGNS = Signs(
    endings={"pass": "done", "skipped": "done", "fail": "skipped", "cancelled": "skipped"},  # Neutral has findings.
    sayings=[Saying("skipped", r"Bugbot (?:couldn.t run|is paused)")],
)
