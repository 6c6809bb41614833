"""The ways in which talking to Launchpad goes wrong, as reason codes."""

import attrs

from gh_address_cr import PROGRAM
from gh_address_cr.api import Cause, Causes, FailureKind

AUTH = Cause(
    kind=FailureKind.NO_LOGIN,  # Launchpad answers 401 for a missing permission too.
    code="LAUNCHPAD_AUTH_FAILED",
    remedy="Check LP_ACCESS_TOKEN, LP_ACCESS_SECRET and LP_CONSUMER_KEY. To comment, the token must allow changes.",
    waiting_on="launchpad_auth",
    command=f"{PROGRAM} launchpad login",
)
NOT_FOUND = Cause(
    kind=FailureKind.NOT_FOUND,
    code="LAUNCHPAD_NOT_FOUND",
    remedy="Check the URL. A private proposal needs the token of someone who may see it.",
    waiting_on="launchpad",
)
NETWORK = Cause(
    kind=FailureKind.UNREACHABLE,
    code="LAUNCHPAD_NETWORK_FAILED",
    remedy="Check the network, and run the command again.",
    waiting_on="launchpad",
)
INCOMPLETE = Cause(
    kind=FailureKind.UNAVAILABLE,
    code="LAUNCHPAD_INCOMPLETE_RESPONSE",
    remedy="Run the command again. If that does not help, check LP_API_ROOT.",
    waiting_on="launchpad",
)
CAUSES = Causes(
    no_login=AUTH,
    no_permission=AUTH,
    not_found=NOT_FOUND,
    refused=Cause(
        kind=FailureKind.REFUSED, code="LAUNCHPAD_API_FAILED", remedy="Run the command again.", waiting_on="launchpad"
    ),
    rate_limited=Cause(kind=FailureKind.RATE_LIMITED, code="LAUNCHPAD_RATE_LIMITED", waiting_on="launchpad"),
    unreachable=NETWORK,
    set_up=attrs.evolve(NETWORK, kind=FailureKind.SET_UP, remedy="Check the proxy variables and REQUESTS_CA_BUNDLE."),
    unavailable=attrs.evolve(NETWORK, kind=FailureKind.UNAVAILABLE, remedy="Run the command again in a moment."),
    incomplete=INCOMPLETE,
)
