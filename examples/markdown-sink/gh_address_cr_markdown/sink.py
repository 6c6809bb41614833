from gh_address_cr.api import Finding, OutgoingReview, Receipt, Write, code_span, visible


class MarkdownSink:
    name = "markdown"
    provider = None  # It suits a pull request on any forge.

    def plan_review(self, review: OutgoingReview) -> list[Write]:
        lines = [f"# Review of {review.snapshot.change.target}", ""]
        lines += ["This review is incomplete.", ""] if review.incomplete else []
        lines += [_entry(finding) for finding in review.findings] or ["Nothing was found."]
        return [Write("document", {"text": visible("\n".join(lines))})]

    def send(self, writes, snapshot, provider):
        for write in writes:
            yield Receipt("output", detail=write.payload["text"])


def _entry(finding: Finding) -> str:
    place = f"{finding.path}:{finding.line}" if finding.line else finding.path
    # Other people's text goes in code spans, where it cannot become a link or a mention.
    return "- [ ] " + " ".join(code_span(text) for text in (place, finding.title) if text)
