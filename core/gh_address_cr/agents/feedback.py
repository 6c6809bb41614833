"""A report about this tool, with nothing in it that identifies the user's work."""

import re
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from typing import Literal

import attrs

from gh_address_cr import __version__
from gh_address_cr.plugins.providers import FilesIssues
from gh_address_cr.session.app import App
from gh_address_cr.session.targets import repositories_of
from gh_address_cr.support.errors import Failure, bad_input
from gh_address_cr.support.text import code_span, digest, excerpt, redact, without_mentions
lazy from gh_address_cr.policy.gate import evaluate
lazy from gh_address_cr.policy.verdict import Demands
lazy from gh_address_cr.prove.codes import summary_counts
lazy from gh_address_cr.session.session import open_session

FilingStatus = Literal["succeeded", "dry-run", "duplicate", "cooldown", "failed"]
_MOST_CHARACTERS = 10_000  # For each section, so that the whole fits in an issue.
_PRIVATE = (
    (r"(?<=://)[^\s/@]{1,300}@", "[redacted]@"),
    (r"(?i)((?:token|secret|password|api[_-]?key)[\"']?(?:=|: ?)|--(?:token|password) |\bbearer )\S+", r"\1[redacted]"),
    (r"[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63})+", "[email]"),
    (r"(?:file://|(?<![\w/.>\]<-])~?)/(?!/)[^\s'\"`,;()]+|(?:\b[A-Za-z]:[\\/]|\\\\)[^\s'\"`,;()]+", "[path]"),
)


@attrs.frozen(kw_only=True)
class Draft:
    title: str
    body: str
    fingerprint: str


@attrs.frozen
class Filing:
    status: FilingStatus
    number: str | None = None
    url: str | None = None


@attrs.frozen
class Using:
    """The user's own work, of which a report gives away nothing."""

    repository: str | None
    number: str | None
    artifacts: Sequence[str]


def report(app: App, title: str, sections: Mapping[str, str], facts: Mapping[str, str], using: Using) -> Draft:
    """A draft that also has our version, the artifacts' file names and the session's counts."""
    names = ", ".join(path.replace("\\", "/").rpartition("/")[2] for path in using.artifacts)
    facts = {"version": __version__, **facts, "artifacts": names}
    if using.repository and using.number:
        facts["session"] = _session(app, (using.repository, using.number))
    checkout = app.context.checkout
    private = [each.name for each in (repositories_of(app, checkout) if checkout else ()) if each.host]
    return draft(title, sections, facts, [*filter(None, [using.repository]), *private])


def draft(title: str, sections: Mapping[str, str], facts: Mapping[str, str], private: Sequence[str]) -> Draft:
    """*private* are the names of the repositories under review. The same words give the same fingerprint."""
    title = excerpt(mask(title, private), 200)
    texts = {heading: mask(text, private).strip() for heading, text in sections.items() if text.strip()}
    essence = (" ".join(text.lower().split()) for heading, text in texts.items() if heading != "Notes")
    fingerprint = digest(title.lower(), *essence, length=64)
    parts = [f"## {heading}\n\n{without_mentions(text).replace('<!--', '&lt;!--')}" for heading, text in texts.items()]
    rows = [f"- {name}: {code_span(excerpt(mask(fact, private), 1000))}" for name, fact in facts.items() if fact]
    parts += ["## Context", "\n".join(rows), f"<!-- gh-address-cr-feedback-fingerprint: {fingerprint} -->"]
    return Draft(title=f"[AI Feedback] {title}", body="\n\n".join(parts), fingerprint=fingerprint)


def mask(text: str, private: Sequence[str] = ()) -> str:
    text = redact(text)[:_MOST_CHARACTERS]
    for pattern, replacement in _PRIVATE:
        text = re.sub(pattern, replacement, text)
    for name in private:
        text = re.sub(rf"(?:\w{{1,8}}://[^\s/]+/)?{re.escape(name)}", "[repository]", text, flags=re.I)
    return text


def file(app: App, name: str, report: Draft, cooldown_hours: float) -> Filing:
    """Open an issue in the repository *name*, unless the same one is open or was closed lately."""
    repository = next(iter(repositories_of(app, name)), None)
    provider = repository and app.provider(repository.provider)
    if not repository or not isinstance(provider, FilesIssues):
        raise bad_input("INVALID_REPO", f"Issues cannot be filed in {name!r}.", "Name a repository as OWNER/REPO.")
    known = provider.find_issues(repository, report.fingerprint)
    for number, url, closed_at in sorted(known, key=lambda issue: issue[2] is not None):
        if closed_at is None:
            return Filing("duplicate", number, url)
        if (datetime.now(UTC) - datetime.fromisoformat(closed_at)).total_seconds() < cooldown_hours * 3600:
            return Filing("cooldown", number, url)
    return Filing("succeeded", *provider.file_issue(repository, report.title, report.body))


def _session(app: App, words: Sequence[str]) -> str:
    """Its status and counts, as last read. A session that cannot be opened may be the very thing to report."""
    try:
        view = open_session(*words, app=app, dry=True).view()
    except Failure as failure:
        return failure.code
    if not view.state.opened:
        return "SESSION_NOT_FOUND"
    verdict = evaluate(view.items, view.snapshot, view.state, Demands())
    counts = (f"{name}={count}" for name, count in summary_counts(verdict).items())
    return " ".join(("PASSED" if verdict.passed else "BLOCKED", *counts))
