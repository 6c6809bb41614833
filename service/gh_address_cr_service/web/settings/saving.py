"""Turns a form into the config file's next text, and writes that."""

import shutil
import tempfile
from pathlib import Path

import attrs

from gh_address_cr.api import Failure
from gh_address_cr_service.config_file import read_text
from gh_address_cr_service.service import Service
from gh_address_cr_service.setup import Setup
from gh_address_cr_service.web.actions import Stop, refuse_fields
from gh_address_cr_service.web.outcomes import Outcome
from gh_address_cr_service.web.settings.checks import errors_at_fields, missing_keys, slips_in
from gh_address_cr_service.web.settings.editing import edited, with_endings_of
from gh_address_cr_service.web.settings.forms import RepositoryForm
from gh_address_cr_service.web.settings.limits import Pair, check_limits, operators_pairs, remember_pairs
from gh_address_cr_service.web.settings.merging import differences, merged
from gh_address_cr_service.web.wording import plain


@attrs.frozen(kw_only=True)
class Edit:
    name: str  # The repository's in the file, or nothing for a new one.
    base: RepositoryForm  # As it was when the form was opened.
    form: RepositoryForm
    removes: bool

    def refusal(self, errors: dict[str, str]) -> Stop:
        return refuse_fields(errors, typed=self.form.fields(self.base))


@attrs.frozen(kw_only=True)
class Plan:
    edit: Edit
    old_text: str
    text: str
    old: Setup
    new: Setup
    paired: set[Pair]


def find_repository(setup: Setup, name: str) -> tuple[int | None, RepositoryForm]:
    """Its place in the file, and its settings."""
    for index, watched in enumerate(setup.config.repositories):
        if watched.name == name:
            return index, RepositoryForm.of(watched)
    return None, RepositoryForm()


def fault_on_disk(service: Service) -> str:
    """Why the config file is not the one in force, if it is not."""
    service.reload()
    refusal = service.refusal
    return plain(refusal.message.replace(str(service.path), service.path.name)) if refusal else ""


def plan(service: Service, edit: Edit) -> Plan:
    """It raises `Stop` unless the edit can be saved."""
    if fault_on_disk(service):
        raise Stop(Outcome(problem="Nothing was saved, through no fault of this form.", status=409))
    old = service.prepare(text := read_text(service.path))
    paired = operators_pairs(service, old.config, text)
    unchanged = Plan(edit=edit, old_text=text, text=text, old=old, new=old, paired=paired)
    index, current = find_repository(old, edit.name)
    if _is_so_already(old, edit, index):
        return unchanged
    if current.meaning() != edit.base.meaning():
        raise _stale(edit, current)
    if not edit.removes and (slips := slips_in(edit.form, current)):
        raise edit.refusal(slips)
    text = edited(text, index, current, None if edit.removes else edit.form)
    position = len(old.config.repositories) if index is None else index
    try:
        check_limits(service, old, new := service.prepare(text), paired)
    except Failure as failure:
        raise edit.refusal(errors_at_fields(failure, position)) from failure
    if not edit.removes and (missing := missing_keys(service, new.config.repositories[position], current)):
        raise edit.refusal(missing)
    return attrs.evolve(unchanged, text=text, new=new)


def write(service: Service, planned: Plan) -> None:
    with service.store.lock("settings"):
        if read_text(service.path) != planned.old_text:  # It has changed while the forge was being asked.
            planned = plan(service, planned.edit)
        if planned.text != planned.old_text:
            _replace(service.path.resolve(), planned.text)
            remember_pairs(service, planned.paired, planned.text)
        service.reload()


def _is_so_already(setup: Setup, edit: Edit, index: int | None) -> bool:
    if edit.removes:
        return index is None
    found, settings = find_repository(setup, edit.form.name.strip())
    return found is not None and index in (None, found) and settings.meaning() == edit.form.meaning()


def _stale(edit: Edit, current: RepositoryForm) -> Stop:
    if current.name:
        problem = "Somebody has changed this repository since you opened it. The form now has their changes and yours."
        form, details = merged(edit.base, edit.form, current), tuple(differences(edit.base, edit.form, current))
    else:
        problem = "Somebody has removed or renamed this repository since you opened it. Saving adds it anew."
        form, details = edit.form, ()
    return Stop(
        Outcome(problem=f"Nothing was saved. {problem}", details=details, typed=form.fields(current), status=409)
    )


def _replace(path: Path, text: str) -> None:
    """In one step, and with its permissions: the file may hold secrets."""
    try:
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".saving-") as folder:
            draft = Path(folder, path.name)
            draft.write_bytes(with_endings_of(path.read_bytes().decode(), text).encode())
            shutil.copymode(path, draft)
            draft.replace(path)
    except OSError as error:
        remedy = "Let the service write to its folder, or edit the file by hand."
        raise Failure("CONFIG_NOT_WRITABLE", f"The config file cannot be written: {error.strerror}.", remedy) from error
