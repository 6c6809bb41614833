"""Carries out a plan. Whenever the forge is not as expected, it stops, and the core reads and plans again."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any

from gh_address_cr.api import Failure, FailureKind, Receipt, Snapshot, Write, find_markers
from gh_address_cr_github import failures
from gh_address_cr_github.answers import Node, Problem, nodes
from gh_address_cr_github.client import MOST_MUTATIONS, Client
from gh_address_cr_sinks.github import comments, extras, plans

Payload = Mapping[str, Any]

_DRAFT = "id state comments { totalCount }"
_PUBLISHED = "pullRequestReview { state url body comments(first: 100) { nodes { url body } } }"
_TO_WRITE = "The token needs `pull_requests: write`, or the `repo` scope. Grant it, and run the command again."
_TO_RESOLVE = (
    "The replies are public. To resolve threads, a token needs `contents: write` as well as `pull_requests: write`,"
    " and a person must have write access or be the author. Grant it, and run the command again."
)


class Lessons:
    """What earlier rounds have shown."""

    def __init__(self) -> None:
        self.failed_once: set[str] = set()  # For no clear reason. It is refused if it fails again.
        self.most_threads: dict[str, int] = {}  # By head, once GitHub has found a review of it too large.


class Sending:
    def __init__(self, client: Client, snapshot: Snapshot, lessons: Lessons) -> None:
        self._client = client
        self._snapshot = snapshot
        self._lessons = lessons
        self._left_open: set[str] = set()
        self._draft = _Draft("")

    def run(self, writes: Sequence[Write]) -> Iterator[Receipt]:
        target = self._snapshot.change.target
        for kind, group in groupby(writes, lambda write: write.kind):
            payloads = [write.payload for write in group]
            match kind:
                case "refuse":
                    yield from (Receipt("refused", payload["key"], payload["reason"]) for payload in payloads)
                case "delete_review":
                    self._delete(payloads[0]["review_id"])
                case "open_review":
                    yield from self._open(payloads[0])
                case "continue_review":
                    self._continue(payloads[0])
                case "reply":
                    for batch in self._batches(payloads):
                        yield from self._reply(batch)
                case "submit_review":
                    yield from self._submit(payloads[0]["event"])
                case "comment":
                    yield from map(self._comment, payloads)
                case "issue":
                    yield from (extras.file_issue(self._client, target, payload) for payload in payloads)
                case "request_review":
                    yield from (extras.request_review(self._client, target, payload) for payload in payloads)
                case "rerun":
                    yield from (extras.rerun(self._client, target, payload) for payload in payloads)
                case "resolve":
                    wanted = [payload for payload in payloads if payload["thread_id"] not in self._left_open]
                    for batch in self._batches(wanted):
                        yield from self._resolve(batch)

    def _comment(self, payload: Payload) -> Receipt:
        target = self._snapshot.change.target
        path = f"/repos/{target.repository.name}/issues/{target.number}/comments"
        posted = self._client.rest("POST", path, body={"body": payload["body"]}, comments=1).json()
        return Receipt("posted", payload["key"], posted["html_url"])

    def _open(self, payload: Payload) -> Iterator[Receipt]:
        threads = payload.get("threads", [])
        if len(threads) > (most := self._lessons.most_threads.get(self._snapshot.change.head, len(threads))):
            first, rest = {"threads": threads[:most]}, {"threads": threads[most:], "body": plans.BARE_BODY}
            parts = [Write("open_review", {**payload, **part}) for part in (first, rest)]
            yield from self.run([parts[0], plans.SUBMIT, parts[1]])
            return
        given = {"pullRequestId": self._snapshot.change.id, "body": payload["body"]}
        given |= {"commitOID": payload["commit"], "threads": threads} if "commit" in payload else {}
        [done] = self._mutate("addPullRequestReview", [given], [f"pullRequestReview {{ {_DRAFT} }}"], 1 + len(threads))
        if not isinstance(done, Problem):
            opened = done["pullRequestReview"]
            self._draft = _Draft(opened["id"], payload["body"], len(threads))
            if opened["comments"]["totalCount"] == len(threads):
                return
            self._delete(opened["id"])
        elif done.kind is not failures.REFUSED or done.is_second_draft:
            raise self._stop(done)
        elif not threads:
            raise self._client.refusal(done)
        # GitHub reads the diff otherwise than we did, and does not say at which anchor. All go in the body.
        *full, last = comments.COMPOSER.pack([payload["body"], *map(comments.unanchored, threads)])
        yield from self.run([*plans.plain_reviews(full), Write("open_review", {"body": last})])

    def _continue(self, payload: Payload) -> None:
        self._draft = _Draft(payload["review_id"], payload["body"], payload["comments"])
        self._draft.is_checked = False
        found = next(draft for draft in self._snapshot.drafts if draft.id == self._draft.id)
        self._draft.links = {key: "" for comment in found.comments for key in _keys(comment.body)}

    def _reply(self, batch: Sequence[Payload]) -> Iterator[Receipt]:
        draft = self._draft
        inputs = [
            {"pullRequestReviewId": draft.id, "pullRequestReviewThreadId": reply["thread_id"], "body": reply["body"]}
            for reply in batch
        ]
        selections = ["comment { url }"] * (len(batch) - 1) + [f"comment {{ url pullRequestReview {{ {_DRAFT} }} }}"]
        results = self._mutate("addPullRequestReviewThreadReply", inputs, selections, len(batch))
        refused = []
        for reply, result in zip(batch, results, strict=True):
            if isinstance(result, Problem):
                refused.append((reply, result))
            else:
                draft.comments += 1
                draft.links[reply["key"]] = result["comment"]["url"]
        self._raise_unless_final([(reply["key"], problem) for reply, problem in refused], _TO_WRITE)
        # Only a sound draft shows that a refusal was about the reply itself.
        self._check_draft(None if isinstance(last := results[-1], Problem) else last["comment"]["pullRequestReview"])
        for reply, problem in refused:
            self._left_open.add(reply["thread_id"])
            yield Receipt("refused", reply["key"], problem.message)

    def _check_draft(self, found: Node | None) -> None:
        """A lagging read may have hidden a reply that is now there twice, or a person may have added one."""
        if found is None:
            query = f"query($id: ID!) {{ node(id: $id) {{ ... on PullRequestReview {{ {_DRAFT} }} }} }}"
            found = self._client.ask(query, {"id": self._draft.id}).data.get("node")
        if not found or (found["state"], found["comments"]["totalCount"]) != ("PENDING", self._draft.comments):
            raise _unknown("Our pending review does not hold what we put in it.")
        self._draft.is_checked = True

    def _submit(self, event: str) -> Iterator[Receipt]:
        draft = self._draft
        if not draft.is_checked:
            self._check_draft(None)
        if not draft.comments and draft.body == plans.BARE_BODY:
            self._delete(draft.id)  # Every reply was refused.
            return
        given = {"pullRequestReviewId": draft.id, "event": event, "body": draft.body}
        review = self._one("submitPullRequestReview", given, _PUBLISHED)["pullRequestReview"]
        if review["state"] == "PENDING":
            raise _unknown("Our review is still pending after it was submitted.")
        links = draft.links | dict.fromkeys(_keys(draft.body), "")
        links |= {key: comment["url"] for comment in nodes(review["comments"]) for key in _keys(comment["body"])}
        yield from (Receipt("posted", key, url or review["url"]) for key, url in links.items())

    def _resolve(self, batch: Sequence[Payload]) -> Iterator[Receipt]:
        threads = [payload["thread_id"] for payload in batch]
        inputs = [{"threadId": thread} for thread in threads]
        results = self._mutate("resolveReviewThread", inputs, ["thread { isResolved }"] * len(batch), 0)
        refused = []
        for thread, result in zip(threads, results, strict=True):
            if isinstance(result, Problem):
                refused.append((thread, result))
            elif result["thread"]["isResolved"]:
                yield Receipt("resolved", thread)
            else:
                refused.append((thread, Problem("", "GitHub left the thread unresolved")))
        self._raise_unless_final(refused, _TO_RESOLVE)
        yield from (Receipt("refused", thread, problem.message) for thread, problem in refused)

    def _delete(self, review_id: str) -> None:
        self._one("deletePullRequestReview", {"pullRequestReviewId": review_id}, "pullRequestReview { id }")

    def _raise_unless_final(self, problems: Sequence[tuple[str, Problem]], permission_remedy: str) -> None:
        """Return only if each problem is a lasting fault of its own item."""
        for _, problem in problems:
            if problem.kind is failures.PERMISSION:
                raise self._client.refusal(problem, permission_remedy)
        unclear = {key: problem for key, problem in problems if problem.kind is failures.INCOMPLETE}
        if first_time := unclear.keys() - self._lessons.failed_once:
            self._lessons.failed_once |= first_time
            raise self._stop(unclear[min(first_time)])

    def _one(self, mutation: str, given: Node, selection: str) -> Node:
        [result] = self._mutate(mutation, [given], [selection], 0)
        if isinstance(result, Problem):
            raise self._stop(result)
        return result

    def _stop(self, problem: Problem) -> Failure:
        if problem.kind is failures.PERMISSION:
            return self._client.refusal(problem, _TO_WRITE)
        return _unknown(self._client.refusal(problem).message)

    def _mutate(
        self, mutation: str, inputs: Sequence[Node], selections: Sequence[str], new_comments: int
    ) -> list[Node | Problem]:
        """Each input's payload or problem. What concerns the whole request is raised."""
        try:
            answer = self._client.mutate(mutation, inputs, selections, comments=new_comments)
        except Failure as failure:
            if failures.PERMISSION.describes(failure):
                remedy = _TO_RESOLVE if mutation == "resolveReviewThread" else _TO_WRITE
                raise self._client.failure(failures.PERMISSION, failure.message, remedy) from failure
            if failure.kind is FailureKind.TOO_LARGE:
                raise self._too_large(inputs, 0) from failure
            if failure.kind is FailureKind.UNAVAILABLE:  # It may have run out of time.
                self._shrink(inputs, 0, sure_threads=MOST_MUTATIONS)
            raise
        results = [answer.result(index) for index in range(len(inputs))]
        if any(problem.is_too_large for problem in answer.problems):
            raise self._too_large(inputs, sum(not isinstance(result, Problem) for result in results))
        if not answer.data:  # The request failed as a whole, which says nothing about any one item.
            problem = answer.problems[0]
            raise self._client.refusal(problem) if problem.kind is failures.REFUSED else self._stop(problem)
        return results

    def _too_large(self, inputs: Sequence[Node], done: int) -> Failure:
        self._shrink(inputs, done, sure_threads=1)
        return _unknown("GitHub cut a request short for its size.")  # The first that failed may have run all the same.

    def _shrink(self, inputs: Sequence[Node], done: int, *, sure_threads: int) -> None:
        """Have the next round send half as much at once, but do not split a review of *sure_threads*."""
        if len(inputs) > 1:
            self._client.server.most_mutations = min(len(inputs) // 2, done or len(inputs))
        elif (threads := len(inputs[0].get("threads", ()))) > sure_threads:
            self._lessons.most_threads[self._snapshot.change.head] = threads // 2

    def _batches(self, payloads: Sequence[Payload]) -> Iterator[Sequence[Payload]]:
        size = self._client.server.most_mutations
        return (payloads[start : start + size] for start in range(0, len(payloads), size))


class _Draft:
    """The pending review that is being filled."""

    def __init__(self, id: str, body: str = "", comments: int = 0) -> None:
        self.id = id
        self.body = body
        self.comments = comments
        self.is_checked = True  # GitHub has confirmed that it holds just so many comments.
        self.links: dict[str, str] = {}  # The URL of each comment, where known, by its marker's key.


def _keys(body: str) -> list[str]:
    return [marker.key for marker in find_markers(body) if marker.key]


def _unknown(message: str) -> Failure:
    return failures.INCOMPLETE.failure(message, is_write=True)
