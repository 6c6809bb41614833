"""Lays out a review: which findings are inline, the text of each, and how the rest fill its bodies."""

import sys
from collections.abc import Callable, Iterable
from typing import NamedTuple

from gh_address_cr.forge.anchors import own_lines, suggested_lines
from gh_address_cr.forge.styles import MarkdownStyle, PlainStyle
from gh_address_cr.model.findings import Finding, Suggestion
from gh_address_cr.model.markers import Marker, defuse
from gh_address_cr.model.outgoing import OutgoingReview, Reply
from gh_address_cr.support.text import excerpt

_SPARE = 2_000  # Room for a place before an inline text, should it have to move to the body.


class Layout[A](NamedTuple):
    inline: list[tuple[Finding, A]]
    listed: list[Finding]


class Composer:
    """A sink's subclass sets its forge's numbers, and overrides those of the first methods in which it differs."""

    style: MarkdownStyle | PlainStyle = MarkdownStyle()
    body_limit = sys.maxsize  # As `size` counts.
    most_inline = sys.maxsize  # Findings in one review. The rest go in its body.

    def size(self, text: str) -> int:
        """The length of *text*, as the forge counts it."""
        return len(text)

    def inert(self, text: str) -> str:
        """*text* without anything that the forge would act on. Applied twice, it must change nothing more."""
        return text

    def suggestion_info(self, lines: range) -> str | None:
        """The info string of a fence that replaces the *lines* of its anchor, or None if the forge has none."""
        return None

    def lay_out[A](self, findings: Iterable[Finding], anchor: Callable[[Finding], A | None]) -> Layout[A]:
        """The first findings that have an *anchor* are inline. Minor ones never are."""
        layout = Layout[A]([], [])
        for finding in findings:
            may_be_inline = finding.line and not finding.minor and len(layout.inline) < self.most_inline
            if may_be_inline and (found := anchor(finding)):
                layout.inline.append((finding, found))
            else:
                layout.listed.append(finding)
        return layout

    def inline(self, finding: Finding, lines: range) -> str:
        """A finding's signed text, for a comment on *lines*. It names its own lines if some are left out."""
        is_committable = lines == suggested_lines(finding)
        place = "" if is_committable or lines == own_lines(finding) else _place(finding, self.style)
        info = self.suggestion_info(lines) if is_committable else None
        return self._fitted(finding.marker, lambda most: self._text(finding, place, most, info))

    def listed(self, finding: Finding, head: str) -> str:
        """A finding's signed text, for the body of a review of *head*."""
        place = _place(finding, self.style)
        if place and finding.head and finding.head != head:
            place += f" at {self.style.code(finding.head[:7])}"
        return self._fitted(finding.marker, lambda most: self._text(finding, place, most, None))

    def bodies(self, review: OutgoingReview, summary: str, listed: Iterable[Finding]) -> list[str]:
        """The signed *summary* and the *listed* findings, in as few bodies as will hold them."""
        summary = summary or f"{len(review.findings)} finding{'s' * (len(review.findings) != 1)}."
        opening = self._fitted(review.marker, lambda most: self.style.prose(_shortened(summary, most)))
        return self.pack([opening, *(self.listed(finding, review.snapshot.change.head) for finding in listed)])

    def reply(self, reply: Reply) -> str:
        """Its signed text. It is never cut, so check that it `fits`."""
        return self.signed(reply.marker, self.style.own_words(reply.text))

    def fits(self, text: str) -> bool:
        """Whether *text* is short enough for one comment."""
        return self.size(text) <= self.body_limit

    def pack(self, blocks: Iterable[str]) -> list[str]:
        """Join *blocks* into as few bodies as the limit allows."""
        bodies: list[list[str]] = []
        room = 0
        for block in blocks:
            if (size := self.size(block)) > room or not bodies:
                bodies.append([])
                room = self.body_limit
            bodies[-1].append(block)
            room -= size + len(self.style.separator)
        return [self.style.separator.join(body) for body in bodies]

    def signed(self, marker: Marker, text: str) -> str:
        """*text* with its marker, ready to post."""
        # Before, since it may join the halves of a forged marker. After, since signing trims the text.
        return self.inert(marker.sign(self.inert(text), hidden=self.style.hides_markers))

    def unsigned(self, finding: Finding) -> str:
        """A finding with its place, to show anywhere but on a forge."""
        return self._text(finding, _place(finding, self.style), sys.maxsize, None)

    def _text(self, finding: Finding, place: str, most: int, info: str | None) -> str:
        title = excerpt(finding.title, 300)
        label = f"[{finding.severity}] " if finding.severity else ""
        parts = [self.style.heading(label + title, excerpt(finding.source, 80), place)]
        texts = (finding.title if title != " ".join(finding.title.split()) else "", finding.body)
        if body := "\n\n".join(text for text in texts if text.strip() not in ("", title)):
            parts.append(self.style.prose(_shortened(body, most)))
        if finding.suggestion:
            parts.append(self._suggestion(finding.suggestion, most, info))
        return "\n\n".join(parts)

    def _suggestion(self, suggestion: Suggestion, most: int, info: str | None) -> str:
        code = suggestion.text or ""
        if info and len(code) <= most and defuse(self.inert(code)) == code:  # Or else other code would be committed.
            return f"```{info}\n\n```" if suggestion.text == "" else self.style.block(code, info)
        lines = _span(suggestion.start_line, suggestion.end_line)
        replace = f"Replace line{'s' * ('-' in lines)} {lines} with"
        if suggestion.text is None:
            return f"{replace} nothing."
        return f"{replace}:\n\n{self.style.block(_shortened(code, most))}"

    def _fitted(self, marker: Marker, render: Callable[[int], str]) -> str:
        """The signed text with the longest parts that fit."""
        most = self.body_limit - self.body_limit // 12
        while self.size(text := self.signed(marker, render(most))) > self.body_limit - _SPARE and most:
            most //= 2
        return text


class PlainComposer(Composer):
    """For a forge, or a terminal, that shows text as it is."""

    style = PlainStyle()


def place_text(path: str, first: int | None, last: int | None = None) -> str:
    """Such as `app.py:3-5`."""
    return excerpt(path, 500) + (f":{_span(first, last)}" if first else "")


def _place(finding: Finding, style: MarkdownStyle | PlainStyle) -> str:
    return style.code(place_text(finding.path, finding.line, finding.end_line)) if finding.path else ""


def _span(first: int, last: int | None) -> str:
    return f"{first}-{last}" if last and last > first else str(first)


def _shortened(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[:most]}\n\n[{len(text) - most:,} more characters did not fit.]"
