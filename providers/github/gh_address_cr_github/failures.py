"""The ways in which talking to GitHub goes wrong, as reason codes."""

import re
from collections.abc import Mapping

from gh_address_cr.api import Cause, Causes, Failure, FailureKind

_AGAIN = "Run the command again in a moment."
_RETRYABLE = (FailureKind.UNREACHABLE, FailureKind.UNAVAILABLE, FailureKind.RATE_LIMITED)
_OF_THE_WHOLE = (
    FailureKind.NO_LOGIN,
    FailureKind.UNREACHABLE,
    FailureKind.SET_UP,
    FailureKind.RATE_LIMITED,
    FailureKind.CANCELLED,
    FailureKind.TOO_LARGE,
)


class Kind(Cause):
    """Its failures carry the `diagnostics` that scripts read."""

    def details(self, message: str) -> Mapping[str, object]:
        category = self.waiting_on.removeprefix("github_")
        diagnostics: dict[str, object] = {
            "stderr_category": "permission_mismatch" if self.kind is FailureKind.NO_PERMISSION else category,
            "source_scope": "github",
            "severity": "blocking",
            "command": [],
            "returncode": None,
            "stderr_excerpt": re.sub(r"[\w.+-]+@[\w-]+\.[\w.-]+", "[redacted]", message),
        }
        return {"diagnostics": diagnostics, "retryable": self.kind in _RETRYABLE}


AUTH = Kind(
    kind=FailureKind.NO_LOGIN,
    code="GITHUB_AUTH_FAILED",
    opening_code="GH_AUTH_FAILED",
    remedy="Renew the token, or run `gh auth login`.",
    waiting_on="github_auth",
)
NETWORK = Kind(
    kind=FailureKind.UNREACHABLE,
    code="GITHUB_NETWORK_FAILED",
    opening_code="GH_NETWORK_FAILED",
    remedy="Check the network, and run the command again.",
    waiting_on="github_network",
)
ENVIRONMENT = Kind(
    kind=FailureKind.SET_UP,
    code="GITHUB_ENVIRONMENT_FAILED",
    opening_code="GH_ENVIRONMENT_FAILED",
    remedy="Check GH_HOST and the proxy variables."
    " REQUESTS_CA_BUNDLE names the file of a private certificate authority.",
    waiting_on="github_environment",
)
PERMISSION = Kind(
    kind=FailureKind.NO_PERMISSION,
    code="GITHUB_PERMISSION_MISMATCH",
    opening_code="GH_PERMISSION_MISMATCH",
    remedy="Give the token access to this repository: the `repo` scope, or `pull_requests` and `contents` permissions.",
    waiting_on="github_permission",
)
LIMIT = Kind(
    kind=FailureKind.RATE_LIMITED,
    code="GITHUB_RATE_LIMITED",
    opening_code="GH_RATE_LIMITED",
    waiting_on="github_rate_limit",
)
NOT_FOUND = Kind(
    kind=FailureKind.NOT_FOUND,
    code="GITHUB_NOT_FOUND",
    remedy="Check the name and number, and that the token may see them.",
    waiting_on="github_not_found",
)
UNAVAILABLE = Kind(kind=FailureKind.UNAVAILABLE, code="GITHUB_UNAVAILABLE", remedy=_AGAIN, waiting_on="github_api")
INCOMPLETE = Kind(
    kind=FailureKind.UNAVAILABLE, code="GITHUB_INCOMPLETE_RESPONSE", remedy=_AGAIN, waiting_on="github_api"
)
REFUSED = Kind(
    kind=FailureKind.REFUSED,
    code="GITHUB_API_FAILED",
    remedy="Remove the cause that GitHub names, and run the command again.",
    waiting_on="github_api",
)
CAUSES = Causes(
    no_login=AUTH,
    no_permission=PERMISSION,
    not_found=NOT_FOUND,
    refused=REFUSED,
    rate_limited=LIMIT,
    unreachable=NETWORK,
    set_up=ENVIRONMENT,
    unavailable=UNAVAILABLE,
    incomplete=INCOMPLETE,
)
FINE_GRAINED = (
    "A fine-grained token works only on the repositories of the one user or organisation that it was made for."
    " If this repository has another owner, no permission will help: use a classic token with the `repo` scope."
)


def is_partial(failure: Failure) -> bool:
    """Whether the fault may lie in one part of what was asked, so that the other parts could still be read."""
    return failure.kind not in _OF_THE_WHOLE
