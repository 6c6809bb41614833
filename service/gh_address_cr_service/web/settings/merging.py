"""A form that was opened before somebody else saved: what they changed, and both people's changes together."""

from collections.abc import Iterator

import attrs

from gh_address_cr_service.web.settings.forms import LABELS, LaneForm, RepositoryForm, changes


def merged(base: RepositoryForm, mine: RepositoryForm, theirs: RepositoryForm) -> RepositoryForm:
    """Where both changed one field, mine stands."""
    before, now = _by_name(base), _by_name(theirs)
    lanes = []
    for lane in mine.lanes:
        if lane.was in before and lane.was in now:
            lanes.append(_fields_merged(before[lane.was], lane, now[lane.was]))
        elif lane.was not in before or lane.values() != before[lane.was].values():
            lanes.append(lane)
    lanes += [lane for name, lane in now.items() if name not in before]
    return attrs.evolve(_fields_merged(base, mine, theirs), lanes=tuple(lanes))


def differences(base: RepositoryForm, mine: RepositoryForm, theirs: RepositoryForm) -> Iterator[str]:
    before, typed, now = map(_by_name, (base, mine, theirs))
    yield from _fields_changed(base, mine, theirs)
    for name, lane in before.items():
        if name in now:
            yield from (f"Lane {name}: {line}" for line in _fields_changed(lane, typed.get(name, lane), now[name]))
        else:
            yield f"Lane {name} was removed."
    yield from (f"Lane {name} was added." for name in now if name not in before)


def _fields_merged[Form: (RepositoryForm, LaneForm)](base: Form, mine: Form, theirs: Form) -> Form:
    return attrs.evolve(theirs, **{name: getattr(mine, name) for name in changes(base.values(), mine.values())})


def _fields_changed[Form: (RepositoryForm, LaneForm)](base: Form, mine: Form, theirs: Form) -> Iterator[str]:
    typed = changes(base.values(), mine.values())
    for name, value in changes(base.values(), theirs.values()).items():
        line = f"{LABELS[name]} was {_shown(getattr(base, name))}, and is now {_shown(getattr(theirs, name))}."
        yield f"{line} Saving replaces that with yours." if typed.get(name, value) != value else line


def _shown(value: str | bool) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    return f"“{', '.join(value.splitlines())}”" if value else "empty"


def _by_name(form: RepositoryForm) -> dict[str, LaneForm]:
    return {lane.was: lane for lane in form.lanes if lane.was}
