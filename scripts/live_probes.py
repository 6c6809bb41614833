"""What the GitHub sink and provider assume beyond GitHub's documentation. `live_check.py` runs these."""

from collections.abc import Callable, Iterator

from gh_address_cr.api import Marker, Snapshot
from gh_address_cr_github import failures
from gh_address_cr_github.answers import Answer, Node
from gh_address_cr_github.client import Client
from gh_address_cr_sinks.github.comments import COMPOSER
from gh_address_cr_sinks.github.plans import BARE_BODY

Results = Iterator[tuple[str, bool]]

# To provoke these would break GitHub's rate rules, or take another account, plan or a far larger change.
UNTRIED = (
    "A spent GraphQL budget is an error of type RATE_LIMITED or RATE_LIMIT, and a content block is a 403.",
    "`was submitted too quickly` arrives as an ordinary mutation error.",
    "After RESOURCE_LIMITS_EXCEEDED, the first mutation that failed may have run.",
    "A query that times out succeeds with a smaller page.",
    "An App needs `contents: write` to resolve, and its comments have a Bot author with the bare slug.",
    "A fine-grained token gets an error for each check, and the rest of the answer.",
    "Superseded check runs stay listed, and a required check that never reported is absent.",
    "Just after a push, the checks may still be those of the old head.",
    "An outdated thread has no `line`, and keeps `originalLine`.",
    "A plan without rulesets answers 403 `Upgrade to GitHub`, and a server without stacks `undefinedField`.",
    "Files past about 20,000 changed lines on a page lack their patch until a smaller page is asked for.",
    "A renamed repository redirects REST calls.",
)
_REVIEW = "pullRequestReview { id state }"


class Probes:
    """Needs a pull request that adds one file of 40 lines, and has ten threads."""

    def __init__(self, client: Client, read: Callable[[], Snapshot]) -> None:
        self._client = client
        self._read = read
        self._start = read()

    def run(self) -> Results:
        opener = self._start.threads[0].comments[0]
        yield "The viewer's login is that on its own comments.", opener.mine and opener.author == self._start.viewer
        for probe in (self._replies, self._deleting, self._anchors):
            try:
                yield from probe()
            except TypeError, KeyError, IndexError:
                yield f"The remaining probes of {probe.__name__.lstrip('_')} could be run.", False
            for draft in self._read().drafts:
                self._delete(draft.id)

    def _replies(self) -> Results:
        draft = _review_id(self._open())
        refusals = [problem.message for problem in self._open().problems]
        yield "A second pending review is refused.", any("one pending review" in text for text in refusals)
        marker, threads = Marker("answer", "probe"), self._start.threads
        answer = self._reply(draft, [thread.id for thread in threads], marker.sign("Line one.\nLine two."))
        added = [payload["comment"] for payload in answer.data.values()]
        yield "Ten replies fit in one request, and stay pending.", [c["state"] for c in added] == ["PENDING"] * 10
        yield (
            "The last reply's payload counts them all.",
            added[-1]["pullRequestReview"]["comments"]["totalCount"] == 10,
        )
        [seen] = self._read().drafts
        yield (
            "Pending replies show in their threads at once.",
            [c.thread_id for c in seen.comments] == [t.id for t in threads],
        )
        yield "Markers survive, also in a body that has nothing else.", seen.ours
        self._submit(draft, body := marker.sign("The final body."))
        after = self._read()
        yield "Submitting replaces the body.", after.reviews[-1].comment.body == body
        published = [thread.comments[-1] for thread in after.threads]
        yield "A reply keeps its URL when it is submitted.", [c.url for c in published] == [c["url"] for c in added]
        yield "Bodies come back as sent.", published[0].body == marker.sign("Line one.\nLine two.")
        twice = self._mutate("resolveReviewThread", [{"threadId": threads[0].id}] * 2, "thread { isResolved }")
        yield "Resolving twice is harmless.", not twice.problems
        yield "A submitted review cannot be deleted.", bool(self._delete(draft).problems)

    def _deleting(self) -> Results:
        draft, thread = _review_id(self._open()), self._start.threads[1].id
        yield (
            "A reply of 65,536 characters is taken.",
            not self._reply(draft, [thread], "x" * COMPOSER.body_limit).problems,
        )
        mixed = self._reply(draft, ["PRRT_gone", thread], "Reply")
        kinds = [(problem.path, problem.kind) for problem in mixed.problems]
        yield "A missing thread fails only its own mutation.", kinds == [(("m0",), failures.NOT_FOUND)]
        self._delete(draft)
        after = self._read()
        yield "Deleting a draft takes its replies along.", not after.drafts
        yield "A reply to a deleted draft is refused.", bool(self._reply(draft, [thread], "Reply").problems)

    def _anchors(self) -> Results:
        path, head = self._start.threads[0].path, self._start.change.head
        threads = [{"path": path, "line": line, "side": "RIGHT", "body": "Finding"} for line in range(1, 31)]
        bad = self._open(commitOID=head, threads=[threads[0], threads[1] | {"line": 900}])
        refused = [problem.kind for problem in bad.problems] == [failures.REFUSED]
        yield "One anchor outside the diff fails the review, and leaves no draft.", refused and not self._read().drafts
        threads[-1] |= {"startLine": 28, "startSide": "RIGHT"}
        self._submit(_review_id(self._open(commitOID=head, threads=threads)), "Findings")
        added = self._read().threads[len(self._start.threads) :]
        yield "A review takes 30 comments.", len(added) == 30
        yield "A range keeps both ends.", any((thread.start_line, thread.line) == (28, 30) for thread in added)

    def _open(self, **more: object) -> Answer:
        given = {"pullRequestId": self._start.change.id, "body": BARE_BODY, **more}
        return self._mutate("addPullRequestReview", [given], _REVIEW, 1 + len(given.get("threads", ())))

    def _reply(self, draft: str, threads: list[str], body: str) -> Answer:
        inputs = [{"pullRequestReviewId": draft, "pullRequestReviewThreadId": id, "body": body} for id in threads]
        selection = "comment { state url pullRequestReview { comments { totalCount } } }"
        return self._mutate("addPullRequestReviewThreadReply", inputs, selection, len(inputs))

    def _submit(self, draft: str, body: str) -> Answer:
        given = {"pullRequestReviewId": draft, "event": "COMMENT", "body": body}
        return self._mutate("submitPullRequestReview", [given], _REVIEW)

    def _delete(self, draft: str) -> Answer:
        return self._mutate("deletePullRequestReview", [{"pullRequestReviewId": draft}], _REVIEW)

    def _mutate(self, name: str, inputs: list[Node], selection: str, comments: int = 0) -> Answer:
        return self._client.mutate(name, inputs, [selection] * len(inputs), comments=comments)


def _review_id(answer: Answer) -> str:
    return str(answer.data["m0"]["pullRequestReview"]["id"])
