"""Classifications and evidence that have been recorded."""

from collections.abc import Sequence

from gh_address_cr.agents.formats import as_json
from gh_address_cr.model.forge import Target
from gh_address_cr.model.leases import Profile
from gh_address_cr.output import wire
from gh_address_cr.output.shown import Shown
from gh_address_cr.output.wire import Json
from gh_address_cr.session.session import Session
lazy from gh_address_cr.agents.recording import Added
lazy from gh_address_cr.agents.responses import profile_evidence, reports_of
lazy from gh_address_cr.agents.triage import Classification
lazy from gh_address_cr.output.publication import remaining


def render_classifications(target: Target, done: Sequence[Classification], *, as_list: bool) -> Shown:
    rows = [
        {
            "item_id": each.item,
            "classification": each.word,
            "evidence_record_id": _record_id(each.record),
            "released_lease_id": each.released_lease,
        }
        for each in done
    ]
    document = {"status": "CLASSIFICATION_RECORDED", **wire.names(target), **rows[0]}
    text = "\n".join(f"{target}: {each.item} is classified {each.word}." for each in done)
    return Shown(document | ({"decisions": rows} if as_list else {}), text)


def render_added(session: Session, added: Added) -> Shown:
    item, what = added.item, []
    fields: Json = {"item_id": item.id, "thread_id": item.thread and item.thread.id}
    if reply := added.reply:
        what.append("REPLY")
        fields |= {"reply_url": reply.url, "author_login": reply.author}
    if evidence := added.evidence:
        what.append("VALIDATION")
        rows = list(map(_given, reports_of(session.ledger.state.revalidated[item.id].validations)))
        fields |= {"commit_hash": evidence.commits[0], "files": evidence.files, "validation_commands": rows}
    return _recorded(session, f"{'_AND_'.join(what)}_EVIDENCE_RECORDED", fields | remaining(session.view()))


def render_profile(session: Session, profile: Profile) -> Shown:
    return _recorded(session, "EVIDENCE_PROFILE_RECORDED", {"name": profile.name, "profile": _profile_row(profile)})


def render_profiles(session: Session) -> Shown:
    profiles = session.ledger.state.claims.profiles
    rows = list(map(_profile_row, profiles.values()))
    document = {"status": "EVIDENCE_PROFILES_READY", **wire.names(session.target), "profiles": rows}
    return Shown(document, f"{session.target}: {', '.join(profiles) or 'no profiles'}")


def _recorded(session: Session, status: str, fields: Json) -> Shown:
    document = {"status": status, **wire.names(session.target), **fields}
    document["evidence_record_id"] = _record_id(session.ledger.hash)
    return Shown(document, f"{session.target}: recorded. {fields.get('next_action', '')}".strip())


def _record_id(ledger_hash: str) -> str:
    return f"ev_{ledger_hash[:20]}"


def _profile_row(profile: Profile) -> Json:
    saved = profile_evidence(profile)
    return {
        "name": profile.name,
        "commit_hash": saved.commit_hash,
        "files": saved.files,
        "validation_commands": [_given(report) for report in saved.validation_commands],
        "fix_reply": _given(saved.fix_reply),
    }


def _given(record: object) -> Json:
    return {name: value for name, value in as_json(record).items() if value}
