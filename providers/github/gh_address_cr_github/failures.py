"""The ways in which talking to GitHub goes wrong, as reason codes."""

import re
from typing import NamedTuple

from gh_address_cr.api import Failure, excerpt, redact, visible


class Kind(NamedTuple):
    category: str
    code: str
    opening_code: str | None  # Its code while nothing has worked yet, when the set-up is the likely cause.
    remedy: str

    def failure(
        self, message: str, remedy: str = "", *, opening: bool = False, as_: type[Failure] = Failure
    ) -> Failure:
        message = excerpt(visible(redact(message)), 500)
        diagnostics: dict[str, object] = {
            "stderr_category": self.category,
            "source_scope": "github",
            "severity": "blocking",
            "command": [],
            "returncode": None,
            "stderr_excerpt": re.sub(r"[\w.+-]+@[\w-]+\.[\w.-]+", "[redacted]", message),
        }
        opening_code = self.opening_code if opening else None
        return as_(
            opening_code or self.code,
            message,
            remedy or self.remedy,
            status="FAILED" if opening_code else None,
            waiting_on="github_" + self.category.removesuffix("_mismatch"),
            details={"diagnostics": diagnostics, "retryable": self in (*PASSING, LIMIT)},
        )

    def describes(self, failure: Failure) -> bool:
        return failure.code in (self.code, self.opening_code)


_AGAIN = "Run the command again in a moment."
AUTH = Kind("auth", "GITHUB_AUTH_FAILED", "GH_AUTH_FAILED", "Renew the token, or run `gh auth login`.")
NETWORK = Kind("network", "GITHUB_NETWORK_FAILED", "GH_NETWORK_FAILED", "Check the network, and run the command again.")
ENVIRONMENT = Kind(
    "environment",
    "GITHUB_ENVIRONMENT_FAILED",
    "GH_ENVIRONMENT_FAILED",
    "Check GH_HOST and the proxy variables. REQUESTS_CA_BUNDLE names the file of a private certificate authority.",
)
PERMISSION = Kind(
    "permission_mismatch",
    "GITHUB_PERMISSION_MISMATCH",
    "GH_PERMISSION_MISMATCH",
    "Give the token access to this repository: the `repo` scope, or `pull_requests` and `contents` permissions.",
)
LIMIT = Kind("rate_limit", "GITHUB_RATE_LIMITED", "GH_RATE_LIMITED", "")
NOT_FOUND = Kind("not_found", "GITHUB_NOT_FOUND", None, "Check the name and number, and that the token may see them.")
UNAVAILABLE = Kind("api", "GITHUB_UNAVAILABLE", None, _AGAIN)
INCOMPLETE = Kind("api", "GITHUB_INCOMPLETE_RESPONSE", None, _AGAIN)
REFUSED = Kind("api", "GITHUB_API_FAILED", None, "Remove the cause that GitHub names, and run the command again.")
PASSING = (NETWORK, UNAVAILABLE, INCOMPLETE)  # Worth another try at once.


def is_partial(failure: Failure) -> bool:
    """Whether the fault may lie in one part of what was asked, so that the other parts could still be read."""
    return not any(kind.describes(failure) for kind in (AUTH, NETWORK, ENVIRONMENT, LIMIT))
