"""GitHub's REST and GraphQL, for one repository's token."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any
from urllib.parse import urlencode

from gh_address_cr.api import Cause, Context, Failure, HttpClient, Limit, RateRules, Request, Response, Site
from gh_address_cr_github import failures
from gh_address_cr_github.answers import Answer, Node, Problem, limit_of_answer, limit_of_error
from gh_address_cr_github.hosts import PROVIDER, api_urls

RULES = RateRules(write_seconds=1, burst=4, comments=((80, 60), (500, 3600)))
MOST_MUTATIONS = 10

_ACCEPT = frozendict(Accept="application/vnd.github+json")


class Server(Site):
    """One host, and what we have learnt about it."""

    def __init__(self, context: Context, host: str) -> None:
        self.rest_url, self.graphql_url = api_urls(host)
        super().__init__(context, forge=PROVIDER, host=host, api_url=self.rest_url, causes=failures.CAUSES, rules=RULES)
        self.most_mutations = MOST_MUTATIONS


class PageSize:
    """The `$size` of one read's queries. It shrinks whenever GitHub finds a query too heavy."""

    def __init__(self) -> None:
        self.value = 100

    def halve(self) -> None:
        self.value = max(self.value // 2, 5)


class Client(HttpClient):
    def __init__(self, server: Server, token: Callable[[], str]) -> None:
        super().__init__(server)
        self.server = server
        self.known_viewer: str | None = None
        self._token = token

    def viewer(self) -> str:
        """Our login. Unlike REST's `/user`, this works for Apps too."""
        self.known_viewer = self.known_viewer or self.graphql("query { viewer { login } }")["viewer"]["login"]
        return self.known_viewer

    def rest(
        self,
        method: str,
        path: str,
        params: Mapping[str, str | int] | None = None,
        *,
        body: Any = None,
        headers: Mapping[str, str] | None = None,
        comments: int = 0,
    ) -> Response:
        """*path* starts with a slash. Anything but GET is a paced write, which makes so many *comments*."""
        url, headers = self._url(path, params), {**_ACCEPT, **(headers or {})}
        return self.send(Request(method, url, body, headers=headers, is_write=method != "GET", comments=comments))

    def get(self, path: str, params: Mapping[str, str | int] | None = None) -> Any:
        return self.rest("GET", path, params).json()

    def pages(self, path: str, params: Mapping[str, str | int] | None = None, *, key: str = "") -> Iterator[Node]:
        """Every row of a REST list, fetched as it is needed. *key* names the list if it is inside an object."""
        url = self._url(path, {"per_page": 100, **(params or {})})
        for page in self.each_page(Request("GET", url, headers=_ACCEPT)):
            yield from page.rows(key)

    def graphql(self, query: str, variables: Node | None = None, size: PageSize | None = None) -> Node:
        """A query's data, whole."""
        answer = self.ask(query, variables, size)
        if answer.problems:
            raise self.refusal(answer.problems[0])
        return answer.data

    def ask(self, query: str, variables: Node | None = None, size: PageSize | None = None) -> Answer:
        """A query's answer, which may be partial. *size* sets its `$size`."""

        def body() -> Node:
            return {"query": query, "variables": (variables or {}) | ({"size": size.value} if size else {})}

        def lighter() -> Node:
            if size:
                size.halve()
            return body()

        return Answer.of(self.send(Request("POST", self.server.graphql_url, body(), headers=_ACCEPT, lighter=lighter)))

    def mutate(self, name: str, inputs: Sequence[Node], selections: Sequence[str], *, comments: int = 0) -> Answer:
        """Run one mutation for each input, in one paced request. `Answer.result` says what became of each."""
        variables = {f"m{index}": given for index, given in enumerate(inputs)}
        declared = ", ".join(f"${alias}: {name[0].upper()}{name[1:]}Input!" for alias in variables)
        calls = zip(variables, selections, strict=True)
        fields = " ".join(f"{alias}: {name}(input: ${alias}) {{ {selection} }}" for alias, selection in calls)
        body = {"query": f"mutation({declared}) {{ {fields} }}", "variables": variables}
        request = Request("POST", self.server.graphql_url, body, headers=_ACCEPT, is_write=True, comments=comments)
        return Answer.of(self.send(request))

    def refusal(self, problem: Problem, remedy: str = "") -> Failure:
        return self.failure(problem.kind, f"{self.server.host} answered: {problem.message.rstrip('.')}.", remedy)

    def failure(self, cause: Cause, message: str, remedy: str = "") -> Failure:
        if cause in (failures.PERMISSION, failures.NOT_FOUND) and self.token().startswith("github_pat_"):
            remedy = f"{failures.FINE_GRAINED} Otherwise: {remedy or cause.remedy}"
        return super().failure(cause, message, remedy)

    def secret(self) -> str:
        return self._token()

    def account(self) -> str:
        return self.viewer()

    def limit_in(self, response: Response) -> Limit | None:
        budget = self.budget_of(response.request)
        if not response.ok:
            return limit_of_error(response, budget)
        return limit_of_answer(Answer.of(response), response) if budget == "graphql" else None

    def budget_of(self, request: Request) -> str:
        return "graphql" if request.url == self.server.graphql_url else "core"

    def is_refilled(self, budget: str) -> bool:
        response = self.call(Request("GET", self._url("/rate_limit"), headers=_ACCEPT))
        return response.ok and bool(response.json().get("resources", {}).get(budget, {}).get("remaining"))

    def is_whole(self, response: Response) -> bool:
        problems = Answer.of(response).problems if self.budget_of(response.request) == "graphql" else ()
        return not any(problem.kind is failures.INCOMPLETE for problem in problems)

    def _url(self, path: str, params: Mapping[str, str | int] | None = None) -> str:
        if not path.startswith("/"):
            raise self.failure(failures.REFUSED, f"A request for {self.server.host} was meant for another host.")
        return self.server.rest_url + path + (f"?{urlencode(params)}" if params else "")
