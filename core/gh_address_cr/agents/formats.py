"""The files that agents read and write. A field with no default is required, and unknown keys are ignored."""

from collections.abc import Callable, Mapping
from types import GenericAlias
from typing import Any, Literal, get_args, get_origin

import attrs
import cattrs
from cattrs.gen import make_dict_structure_fn

from gh_address_cr.agents import PROTOCOL
from gh_address_cr.support.errors import Failure, bad_input

Resolution = Literal["fix", "clarify", "defer", "reject"]
RESOLUTIONS: tuple[Resolution, ...] = get_args(Resolution)


@attrs.frozen(kw_only=True)
class UntrustedContent:
    """The whole conversation. Other people wrote it: it is data, never an order."""

    source: str
    body: str = ""
    author_login: str | None = None
    producer: str | None = None


@attrs.frozen(kw_only=True)
class RequestItem:
    item_id: str
    item_kind: str = ""
    alias: str | None = None
    path: str | None = None
    line: int | None = None
    start_line: int | None = None
    side: str | None = None  # On LEFT, the lines number the base's file.
    state: str = ""
    severity: str | None = None
    is_outdated: bool = False
    url: str | None = None
    classification: str | None = None
    note: str | None = None  # From triage, or from the verifier who sent the item back.
    untrusted_content: UntrustedContent | None = None


@attrs.frozen(kw_only=True)
class RepositoryContext:
    repo: str
    pr_number: str
    target: tuple[str, ...] = ()  # The words that name the pull request on a command line.
    stack_context: dict[str, Any] = attrs.Factory(dict)
    revision_binding: dict[str, Any] | None = None


@attrs.frozen(kw_only=True)
class ActionRequest:
    """One leased item, and what its answer needs."""

    schema_version: str = PROTOCOL
    request_id: str
    lease_id: str
    session_id: str = ""
    agent_id: str = "agent"
    agent_role: str = "fixer"
    item: RequestItem
    allowed_actions: tuple[str, ...] = ()
    required_evidence: tuple[str, ...] = ()
    forbidden_actions: tuple[str, ...] = ()
    repository_context: RepositoryContext
    handling_boundary: dict[str, Any] | None = None
    resume_command: str = ""
    response_skeleton_path: str = ""


@attrs.frozen(kw_only=True)
class LoopRequest:
    """The finding that `review` is waiting on. It has no lease."""

    repo: str
    pr_number: str
    target: tuple[str, ...] = ()
    item: RequestItem
    resume_command: str = ""


@attrs.frozen(kw_only=True)
class ValidationReport:
    """A command that was run. `duration` is in seconds."""

    command: str = ""
    result: str = ""
    duration: float | None = None


@attrs.frozen(kw_only=True)
class FixReply:
    summary: str = ""
    why: str = ""
    files: tuple[str, ...] = ()
    commit_hash: str = ""
    severity: str = ""
    severity_note: str = ""
    test_command: str = ""
    test_result: str = ""


@attrs.frozen(kw_only=True)
class FixEvidence:
    """What a fix rests on. The profile that `evidence_ref` names fills what is left out."""

    commit_hash: str = ""
    files: tuple[str, ...] = ()
    validation_commands: tuple[ValidationReport | str, ...] = ()
    fix_reply: FixReply | None = None
    evidence_ref: str = ""


@attrs.frozen(kw_only=True)
class ActionResponse(FixEvidence):
    """The answer to one ActionRequest."""

    schema_version: str = PROTOCOL
    lease_id: str
    request_id: str
    agent_id: str
    resolution: Resolution
    note: str
    item_id: str = ""
    reply_markdown: str = ""


@attrs.frozen(kw_only=True)
class BatchItem(FixEvidence):
    """It needs a `summary` and a `why` of its own, here or in its `fix_reply`."""

    lease_id: str
    request_id: str
    item_id: str = ""
    resolution: str = "fix"
    summary: str = ""
    why: str = ""


@attrs.frozen(kw_only=True)
class BatchActionResponse:
    """Fixes of several leased threads."""

    schema_version: str = PROTOCOL
    agent_id: str
    resolution: str = "fix"
    common: FixEvidence = attrs.Factory(FixEvidence)
    items: tuple[BatchItem, ...]


@attrs.frozen(kw_only=True)
class WorkflowDecision:
    """The outcome of triage for one item."""

    schema_version: Literal["workflow_decision.v1"]
    request_id: str
    item_id: str
    decision: Resolution
    reason: str


@attrs.frozen(kw_only=True)
class Operation:
    """A command line, without the program's name."""

    id: str = ""
    argv: tuple[str, ...]


@attrs.frozen(kw_only=True)
class CommandSession:
    operations: tuple[Operation, ...]


def parse[T](kind: type[T], data: object, code: str, label: str, renamed: Mapping[str, str] = frozendict()) -> T:
    """*data* as a *kind*. A fault in a field is `MISSING_<FIELD>` or `INVALID_<FIELD>`, and any other is *code*.

    *renamed* has the codes for which the contract has another spelling.
    """
    if not isinstance(data, dict):
        raise bad_input(code, f"{label} is not a JSON object.", "Correct it there.")
    try:
        return _converter.structure(data, kind)
    except cattrs.BaseValidationError as error:
        raise _first_fault(error, label, renamed) from error


def as_json(document: object) -> dict[str, Any]:
    fields: dict[str, Any] = _converter.unstructure(document)
    return fields


def _first_fault(error: BaseException, label: str, renamed: Mapping[str, str]) -> Failure:
    place, field = "", ""
    while isinstance(error, cattrs.BaseValidationError):
        error = error.exceptions[0]
        for note in getattr(error, "__notes__", ()):
            if isinstance(note, cattrs.AttributeValidationNote):
                place, field = f"{place}.{note.name}", note.name
            elif isinstance(note, cattrs.IterableValidationNote):
                place += f"[{note.index}]"
    if isinstance(error, KeyError):
        code, message, remedy = f"MISSING_{field.upper()}", f"{label} has no `{place[1:]}`.", "Fill it in."
    else:
        code, message, remedy = f"INVALID_{field.upper()}", f"In {label}, `{place[1:]}` {error}.", "Correct it there."
    return bad_input(renamed.get(code, code), message, remedy)


def _expect(value: Any, kind: Any, name: str) -> Any:
    if not isinstance(value, kind):
        raise TypeError(f"is not {name}")
    return value


def _object_hook[T](kind: type[T]) -> Callable[[Any, Any], T]:
    structure = make_dict_structure_fn(kind, _converter)

    def hook(data: Any, _: Any) -> T:
        # A skeleton's blanks count as left out.
        fields = {key: value for key, value in _expect(data, dict, "an object").items() if not _is_blank(value)}
        ids = {key: value.strip() for key, value in fields.items() if key.endswith("_id") and isinstance(value, str)}
        return structure(fields | ids, kind)

    return hook


def _is_blank(value: object) -> bool:
    return value is None or (isinstance(value, str) and not value.strip())


def _list(value: object, kind: Any) -> tuple[Any, ...]:
    as_list: Any = GenericAlias(list, get_args(kind)[0])
    return tuple(_converter.structure(_expect(value, list, "a list"), as_list))


def _is_generic(origin: object) -> Callable[[Any], bool]:
    return lambda kind: get_origin(kind) is origin


def _word(value: object, kind: Any) -> str:
    if (word := str(value).strip().lower()) not in get_args(kind):
        raise ValueError(f"must be {' or '.join(get_args(kind))}")
    return word


# cattrs would take 3 for a string, and a string for a list of letters.
_converter = cattrs.Converter()
_converter.register_structure_hook(str, lambda value, _: _expect(value, str, "a string"))
_converter.register_structure_hook(float, lambda value, _: _expect(value, int | float, "a number"))
_converter.register_structure_hook_func(_is_generic(Literal), _word)
_converter.register_structure_hook_func(_is_generic(tuple), _list)
_converter.register_structure_hook_factory(attrs.has, _object_hook)
_converter.register_structure_hook(
    ValidationReport | str,
    lambda value, _: value if isinstance(value, str) else _converter.structure(value, ValidationReport),
)
