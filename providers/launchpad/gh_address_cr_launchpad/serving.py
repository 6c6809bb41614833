"""The provider with the abilities that the service asks for."""

from collections.abc import Sequence

from gh_address_cr.api import Failure, FailureKind, Repository, Target, guards_reads
from gh_address_cr_launchpad.failures import INCOMPLETE
from gh_address_cr_launchpad.provider import LaunchpadProvider
lazy from gh_address_cr.api import OpenChange
lazy from gh_address_cr_launchpad.entries import Message
lazy from gh_address_cr_launchpad.listing import look_up


@guards_reads(INCOMPLETE)
class ServedLaunchpad(LaunchpadProvider):
    def poll(self, repository: Repository, cursor: str) -> tuple[Sequence[OpenChange], str]:
        found = []
        for change in self.open_changes(repository):
            target = change.target
            messages = self.client.collection(f"{self.client.instance.api_url(target)}/all_comments", Message)
            stamp = str(max((message.id for message in messages), default=0))
            found.append(OpenChange(target.number, target.url, change.title, change.head, change.is_draft, stamp))
        return found, ""

    def may_command(self, repository: Repository, login: str) -> bool:
        """The owner, or a member of the team that owns the repository or reviews for it."""
        found = look_up(self.client, repository)
        if found.unique_name.startswith(f"~{login}/"):
            return True
        person = f"{self.client.instance.api}/~{login}"
        try:
            return self.client.get_json(found.self_link, "isPersonTrustedReviewer", reviewer=person) is True
        except Failure as failure:
            if failure.kind is FailureKind.REFUSED:  # It rejects the question if the account is gone.
                return False
            raise

    def viewer(self, repository: Repository) -> str | None:
        return self.client.viewer()

    def destination(self, target: Target, among: Sequence[Repository]) -> Repository | None:
        link = self._proposals.entry(target).target_git_repository_link
        return next((each for each in among if self._link_of(each) == link), None)

    def _link_of(self, repository: Repository) -> str | None:
        try:
            return look_up(self.client, repository).self_link
        except Failure as failure:
            if failure.kind is FailureKind.NOT_FOUND:
                return None
            raise
