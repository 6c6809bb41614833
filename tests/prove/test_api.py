"""A program leaves the same proofs and records as the command line."""

import json

from gh_address_cr import api
from gh_address_cr.timing.events import runtime_events


def test_the_api_leaves_a_proof_that_the_command_line_verifies(user):
    user.threads(1)
    session = api.open_session(*user.target, app=api.App(env=user.env, cwd=user.cwd))
    api.address(session)
    api.answer(session, api.parse_answers("T1 reject: It is checked above."))
    result = api.gate(session)
    assert result.passed
    assert user.run("verify", str(result.proof.path), target=False).ok().json["status"] == "PROOF_VALID"

    timed = [event.operation for event in runtime_events(session.workspace) if event.operation.startswith("gh-")]
    assert timed == [f"gh-address-cr {name}" for name in ("address", "answer", "final-gate", "verify")]
    assert list(json.loads((session.workspace / "session.json").read_bytes())["decisions"].values()) == ["reject"]

    user.push()
    assert not api.verify(session, api.read_claim(str(result.proof.path))).holds
    assert api.gate(api.Session(session.app, session.target, dry=True)).proof is None
