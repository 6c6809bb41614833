"""Sentry."""

from gh_address_cr_producers.bots.rules import Layout, boilerplate, detail, heading, notice, small, text

LAYOUT = Layout(
    [
        detail(text(r"Severity: (?P<level>CRITICAL|HIGH|MEDIUM|LOW)(?: \| Confidence: \S+)?$")),
        boilerplate(small(r"Reference ID:|Did you find this useful\?")),
        notice(heading("Existing Issues For Review|Issues attributed to commits|Suspect Issues").until()),
    ]
)
