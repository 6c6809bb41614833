"""The ways in which talking to a forge goes wrong. Each forge gives its own codes and remedies for them."""

from collections.abc import Mapping
from typing import NamedTuple

import attrs

from gh_address_cr.support.errors import Failure, FailureKind, UnknownOutcome
from gh_address_cr.support.text import excerpt, redact, visible


@attrs.frozen(kw_only=True)
class Cause:
    """Makes the failures of one reason code."""

    kind: FailureKind
    code: str  # The reason code.
    remedy: str = ""
    waiting_on: str = "forge"  # The failure's `waiting_on` in JSON.
    command: str | None = None  # One that helps, such as `doctor`.
    opening_code: str | None = None  # Its code while nothing has worked yet, when the set-up is the likely cause.

    def failure(self, message: str, remedy: str = "", *, opening: bool = False, is_write: bool = False) -> Failure:
        """*message* may quote the forge. *is_write* says that a write may have happened all the same."""
        message = excerpt(visible(redact(message[:10_000])), 500)
        opening_code = self.opening_code if opening and not is_write else None
        return (UnknownOutcome if is_write else Failure)(
            opening_code or self.code,
            message,
            remedy or self.remedy,
            kind=self.kind,
            status="FAILED" if opening_code else None,
            waiting_on=self.waiting_on,
            command=self.command,
            details=self.details(message),
        )

    def details(self, message: str) -> Mapping[str, object]:
        """Further fields of the JSON output."""
        return {}

    def describes(self, failure: Failure) -> bool:
        """Whether *failure* is of this cause's kind."""
        return failure.kind is self.kind


class Causes(NamedTuple):
    """One forge's table."""

    no_login: Cause
    no_permission: Cause
    not_found: Cause
    refused: Cause  # Any other status from 400 to 499.
    rate_limited: Cause
    unreachable: Cause  # No connection, or no answer in time.
    set_up: Cause  # A proxy or a certificate.
    unavailable: Cause  # A status from 500 up.
    incomplete: Cause  # An answer that is not what the API describes.

    def of_status(self, status: int) -> Cause:
        """The cause that an HTTP error status stands for."""
        if status == 413:
            return attrs.evolve(self.refused, kind=FailureKind.TOO_LARGE)
        if status == 410:
            return attrs.evolve(self.refused, kind=FailureKind.NOT_FOUND)
        named = {401: self.no_login, 403: self.no_permission, 404: self.not_found}
        return self.unavailable if status >= 500 else named.get(status, self.refused)


TOO_LARGE = Cause(
    kind=FailureKind.TOO_LARGE,
    code="FORGE_ANSWER_TOO_LARGE",
    remedy="Check the host and any proxy. For a file that large, run the command in a checkout that has the commit.",
)
