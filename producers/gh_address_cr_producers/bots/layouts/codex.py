"""OpenAI Codex."""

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
    summary,
    text,
    unknown,
)

_BADGE = r"!\[(?P<level>P[0-3]) Badge\] *"
_LINK = rf"https?://\S{{1,300}}?/blob/\w+/(?P<url_path>[^\s#?]+)(?:\?plain=1)?(?:#L{LINES})?$"

LAYOUT = Layout(
    [
        finding(text(_LINK).before(text(_BADGE))),
        detail(text(_BADGE)),
        boilerplate(fold("About Codex")),
        notice(
            text(
                r".{0,20}(?:reached|Codex) .{0,40}usage limits|To use Codex here|Codex Review: Something went wrong"
            ).until(text(_LINK))
        ),
        unknown(text(r".{0,200}!\[P[0-3] Badge\]").until(heading())),
        summary(
            marker("codex-pull-request-review-summary").until(),
            text(r"Codex Review$|Here are some automated review suggestions|Reviewed commit:"),
            text(r"(?:Codex Review: )?Didn.t find any major issues.{0,60}$"),
        ),
    ]
)
