"""The ways in which talking to GitLab goes wrong, as reason codes."""

from gh_address_cr.api import Cause, Causes, FailureKind

_AGAIN = "Run the command again in a moment."


def _cause(kind: FailureKind, name: str, remedy: str = "", waiting_on: str = "forge") -> Cause:
    return Cause(kind=kind, code=f"GITLAB_{name}", remedy=remedy, waiting_on=waiting_on)


CAUSES = Causes(
    no_login=_cause(
        FailureKind.NO_LOGIN,
        "AUTH_FAILED",
        "Renew the token. If it is glab's browser login, `glab auth status` does that. A CI job's token will not do.",
        "credentials",
    ),
    no_permission=_cause(
        FailureKind.NO_PERMISSION,
        "PERMISSION_DENIED",
        "A token needs the `read_api` scope to read. To write, it needs `api`, and its user the Developer role.",
        "credentials",
    ),
    not_found=_cause(
        FailureKind.NOT_FOUND,
        "NOT_FOUND",
        "Check the path and number, that the token's user may see the project, and that no proxy decodes `%2F`.",
    ),
    refused=_cause(FailureKind.REFUSED, "API_FAILED", "Remove the cause that GitLab names, and run the command again."),
    rate_limited=_cause(FailureKind.RATE_LIMITED, "RATE_LIMITED"),
    unreachable=_cause(FailureKind.UNREACHABLE, "NETWORK_FAILED", "Check the network, and run the command again."),
    set_up=_cause(
        FailureKind.SET_UP,
        "ENVIRONMENT_FAILED",
        "Check GITLAB_HOST and the proxy variables."
        " REQUESTS_CA_BUNDLE names the file of a private certificate authority.",
    ),
    unavailable=_cause(FailureKind.UNAVAILABLE, "UNAVAILABLE", _AGAIN),
    incomplete=_cause(FailureKind.UNAVAILABLE, "INCOMPLETE_RESPONSE", _AGAIN),
)
