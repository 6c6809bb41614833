"""Classifications and evidence that have been recorded."""

from collections.abc import Sequence
from typing import Annotated, Any, NotRequired, TypedDict

from gh_address_cr.agents.formats import FixReply, Resolution, ValidationReport, as_json
from gh_address_cr.model.leases import Profile
from gh_address_cr.model.names import Target
from gh_address_cr.output.shapes import Named, named
from gh_address_cr.output.shown import Shown
from gh_address_cr.output.wire import Json
from gh_address_cr.session.session import Session
lazy from gh_address_cr.agents.recording import Added
lazy from gh_address_cr.agents.responses import profile_evidence, reports_of
lazy from gh_address_cr.agents.triage import Classification
lazy from gh_address_cr.output.publication import remaining


class Classified(TypedDict):
    item_id: str
    classification: Resolution
    evidence_record_id: str
    released_lease_id: str | None


class ClassificationDocument(Named, Classified):
    """The output of `agent classify`."""

    decisions: NotRequired[list[Classified]]


class EvidenceProfile(TypedDict):
    """Saved evidence, which a response cites as `evidence_ref`."""

    name: str
    commit_hash: str
    files: list[str]
    validation_commands: list[Annotated[dict[str, Any], ValidationReport]]
    fix_reply: Annotated[dict[str, Any], FixReply]


class EvidenceDocument(Named, total=False):
    """The output of `agent evidence add` and `agent evidence list`."""

    evidence_record_id: str
    name: str
    profile: EvidenceProfile
    profiles: list[EvidenceProfile]
    item_id: str
    thread_id: str | None
    commit_hash: str
    files: list[str]
    validation_commands: list[Annotated[dict[str, Any], ValidationReport]]
    reply_url: str
    author_login: str | None
    remaining: list[str]
    advisory: list[str]
    next_action: str


def render_classifications(target: Target, done: Sequence[Classification], *, as_list: bool) -> Shown:
    rows: list[Classified] = [
        {
            "item_id": each.item,
            "classification": each.word,
            "evidence_record_id": _record_id(each.record),
            "released_lease_id": each.released_lease,
        }
        for each in done
    ]
    document: ClassificationDocument = {**named("CLASSIFICATION_RECORDED", target), **rows[0]}
    text = "\n".join(f"{target}: {each.item} is classified {each.word}." for each in done)
    if as_list:
        document["decisions"] = rows
    return Shown(document, text)


def render_added(session: Session, added: Added) -> Shown:
    item, reply, evidence = added.item, added.reply, added.evidence
    what = [name for name, given in (("REPLY", reply), ("VALIDATION", evidence)) if given]
    document = _recorded(session, f"{'_AND_'.join(what)}_EVIDENCE_RECORDED")
    document["item_id"] = item.id
    document["thread_id"] = item.thread.id if item.thread else None
    if reply:
        document["reply_url"] = reply.url
        document["author_login"] = reply.author
    if evidence:
        ran = session.ledger.state.revalidated[item.id].validations
        document["commit_hash"] = evidence.commits[0]
        document["files"] = list(evidence.files)
        document["validation_commands"] = list(map(_given, reports_of(ran)))
    left = remaining(session.view())
    return Shown({**document, **left}, f"{session.target}: recorded. {left['next_action']}")


def render_profile(session: Session, profile: Profile) -> Shown:
    document = _recorded(session, "EVIDENCE_PROFILE_RECORDED")
    document["name"] = profile.name
    document["profile"] = _profile_row(profile)
    return Shown(document, f"{session.target}: recorded.")


def render_profiles(session: Session) -> Shown:
    profiles = session.ledger.state.claims.profiles
    rows = list(map(_profile_row, profiles.values()))
    document: EvidenceDocument = {**named("EVIDENCE_PROFILES_READY", session.target), "profiles": rows}
    return Shown(document, f"{session.target}: {', '.join(profiles) or 'no profiles'}")


def _recorded(session: Session, status: str) -> EvidenceDocument:
    return {**named(status, session.target), "evidence_record_id": _record_id(session.ledger.hash)}


def _record_id(ledger_hash: str) -> str:
    return f"ev_{ledger_hash[:20]}"


def _profile_row(profile: Profile) -> EvidenceProfile:
    saved = profile_evidence(profile)
    return {
        "name": profile.name,
        "commit_hash": saved.commit_hash,
        "files": list(saved.files),
        "validation_commands": [_given(report) for report in saved.validation_commands],
        "fix_reply": _given(saved.fix_reply),
    }


def _given(record: object) -> Json:
    return {name: value for name, value in as_json(record).items() if value}
