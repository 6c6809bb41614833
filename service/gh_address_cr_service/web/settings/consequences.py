"""What a save would set off on the forge, which the admin is asked about first."""

from collections.abc import Sequence

import attrs

from gh_address_cr.api import Change, Failure, FailureKind, ListsChanges, Repository
from gh_address_cr_service.config import Watched
from gh_address_cr_service.lanes.filters import Filter
from gh_address_cr_service.lanes.records import list_submissions
from gh_address_cr_service.service import Service
from gh_address_cr_service.web.patience import from_forge
from gh_address_cr_service.web.settings.checks import doubts_about
from gh_address_cr_service.web.settings.saving import Plan
from gh_address_cr_service.web.views import counted
from gh_address_cr_service.web.wording import plain


@attrs.frozen(kw_only=True)
class _Start:
    """What begins for one repository."""

    is_new: bool
    reviews: bool
    submits: bool

    @classmethod
    def between(cls, before: Watched | None, after: Watched) -> _Start:
        reviews = after.is_reviewed and not (before and before.is_reviewed)
        return cls(
            is_new=not before, reviews=reviews, submits=after.auto_submit and not (before and before.auto_submit)
        )


def question_about(service: Service, plan: Plan) -> str:
    """Nothing, if the save is plain and acts on no pull request. It refuses a repository that does not exist."""
    edit = plan.edit
    points = [] if edit.removes else list(doubts_about(plan.new.config, edit.form, edit.base))
    for repository, watched in plan.new.repositories.values():
        start = _Start.between(plan.old.watched(repository), watched)
        if start.is_new or start.reviews or start.submits:
            points += _effects(service, plan, repository, start)
    return f"{' '.join(points)} Save?" if points else ""


def _effects(service: Service, plan: Plan, repository: Repository, start: _Start) -> list[str]:
    try:
        ready = [change for change in _open_changes(plan, repository) if not change.is_draft]
    except Failure as failure:
        if failure.kind is FailureKind.NOT_FOUND:
            why = f"{repository.name} does not exist on {repository.host}, or the service's account cannot see it."
            raise plan.edit.refusal({"name": why}) from failure
        acts = " Saving acts on all its open pull requests at once." * (start.reviews or start.submits)
        return [f"{repository.name} could not be checked. {plain(failure.message)}{acts}"]
    effects = []
    if start.reviews and ready:
        count = counted(len(ready), "open pull request")
        effects.append(f"The model will review {count} at once, and post on the forge.")
    if start.submits:
        submitted = {each.key for each in list_submissions(service, Filter(repository=repository.name))}
        if waiting := [change for change in ready if change.target.key not in submitted]:
            count = counted(len(waiting), "open pull request")
            effects.append(f"{count} will be put to the lanes at once, and the matching lanes' reviewers asked.")
    return effects


def _open_changes(plan: Plan, repository: Repository) -> Sequence[Change]:
    provider = plan.new.app.provider(repository.provider)
    assert isinstance(provider, ListsChanges)  # Nothing else names a repository.
    return from_forge(lambda: provider.open_changes(repository))
