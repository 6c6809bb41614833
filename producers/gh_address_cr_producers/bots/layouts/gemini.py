"""Gemini Code Assist."""

from gh_address_cr_producers.bots.rules import (
    LINES,
    PATH,
    Layout,
    bullet,
    detail,
    finding,
    fold,
    heading,
    notice,
    section,
    summary,
    text,
    unknown,
)
from gh_address_cr_producers.bots.signs import Saying, Signs

_BADGE = r"(?:!\[security-\w+\] *)?!\[(?:security-)?(?P<level>critical|high|medium|low)\] *"

LAYOUT = Layout(
    [
        section("unposted", fold("I am having trouble creating individual review comments")),
        finding(heading(rf"{PATH} \({LINES}\)$"), inside="unposted"),
        detail(text(_BADGE)),
        notice(
            text("You have reached your daily quota|Gemini (?:is unable to|encountered an error)"),
            fold("Using Gemini Code Assist"),
        ),
        unknown(text(_BADGE).until(heading())),
        summary(heading("Code Review$").until(heading(), bullet(), fold()), heading("Summary of Changes").until()),
    ]
)

SIGNS = Signs(
    sayings=[
        Saying("skipped", "has been sunset|reached your daily quota|Gemini (?:is unable to|encountered an error)")
    ],
    shows_eyes=True,
)
