"""The format of .gh-address-cr.toml."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gh_address_cr.api import Settings
from gh_address_cr.policy.settings import MOST_BYTES, parse_settings

WHOLE = """\
run = "make tést"  # A comment.
resolve = "Bots"

rerequest = false
wait_for = ["CodeRabbit", "copilot"]
require_verified = true
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_file_reads_the_same_however_it_was_saved(encoding, newline):
    parsed = parse_settings(WHOLE.replace("\n", newline).encode(encoding))
    assert not parsed.problems
    assert parsed.settings == Settings(
        run="make tést", resolve="bots", rerequest=False, wait_for=("coderabbit", "copilot"), require_verified=True
    )


@pytest.mark.parametrize(
    ("data", "named"),
    [
        (b"require-verified = true", "`require-verified` is no key: did you mean `require_verified`?"),
        (b"[tool]\nrun = 'x'", "`tool` is no key: use run, resolve"),
        (b'resolve = "people"', '`resolve` must be "all", "bots" or "none", not "people"'),
        (b"resolve = ['all']", "`resolve` must be"),
        (b'rerequest = "false"', "`rerequest` must be true or false"),
        (b"require_verified = 1", "`require_verified` must be"),
        (b'wait_for = "coderabbit"', "`wait_for` must be a list"),
        (b"run = ' '", "`run` must be a command"),
        (b"run = 2026-01-01", "`run` must be a command"),
        (b"\nrun = make test", "line 2"),
        (b"run = '\xe9'", "not UTF-8"),
        pytest.param(b"a = " + b"[" * 20_000, "not TOML", id="deep"),
        pytest.param(b"#" * (MOST_BYTES + 1), "limit", id="large"),
    ],
)
def test_fault_is_named(data, named):
    [problem] = parse_settings(data).problems
    assert named in problem


def test_strictest_values_keep_what_was_valid():
    parsed = parse_settings(b'resolve = "all"\nwait_for = ["codex"]\nrequire_verified = false\noops = 1')
    assert parsed.strictest == Settings(resolve="none", wait_for=("codex",), require_verified=True)


@given(st.integers(0, len(WHOLE)), st.binary(max_size=6))
def test_damaged_file_gives_settings_or_a_printable_error(at, noise):
    parsed = parse_settings(WHOLE.encode()[:at] + noise + WHOLE.encode()[at:])
    assert parsed.settings.resolve in ("all", "bots", "none")
    assert parsed.failure("on main", "").message.isprintable()
