"""Devin."""

from gh_address_cr_producers.bots.rules import Layout, boilerplate, detail, heading, marker, notice, summary, text

LAYOUT = Layout(
    [
        detail(text(r"(?P<level>[🔴🟡🚩📝])")),
        boilerplate(marker("devin-review-badge-begin").through(marker("devin-review-badge-end"))),
        notice(
            text(r"Newer findings are available below\..{0,120}presented here\.$"),
            text(r"This report is out of date\..{0,80}on this PR\.$"),
            heading("Devin AI Engineer$").until(),
        ),
        summary(
            text(r"Devin Review(?: found \d+ (?:new )?potential issues?\.?|: No Issues Found)$"),
            text(r"No Issues Found$|Devin Review analyzed this PR and found no [\w ]{1,60}\.$"),
        ),
    ],
    levels={"🔴": "severe", "🟡": "bug", "🚩": "investigate", "📝": "info"},
)
