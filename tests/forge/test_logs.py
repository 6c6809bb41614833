"""Each failure is in its tool's own layout, between thousands of lines that only sound alarming."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gh_address_cr.forge.logs import log_excerpt, plain_log

NOISE = (
    "   Compiling thiserror v2.0.3\n"
    "tests/test_errors.py::test_failure_is_logged PASSED\n"
    "test parse::error_has_span ... ok\n"
    "cc -Werror -c src/error.c\n"
    "2026-01-01 ERROR retrying, as the test expects\n"
    "[INFO] Tests run: 4, Failures: 0, Errors: 0\n"
) * 500
FAILURES = {
    "pytest": ">       assert load(3) == 3\nE       assert None == 3\n\ntests/test_a.py:6: AssertionError",
    "cargo": 'error[E0308]: mismatched types\n  --> src/lib.rs:82:16\n   |\n82 | fn b() -> u8 { "x" }',
    "cargo test": "thread 'adds' (7) panicked at src/lib.rs:42:39:\nassertion `left == right` failed\n  left: 41",
    "go test": "=== RUN   TestAdd\n    a_test.go:43: got 4, want 3\n--- FAIL: TestAdd (0.00s)",
    "go vet": "./a.go:3:9: undefined: nope",
    "tsc": "src/a.ts(2,14): error TS2322: Type 'string' is not assignable to type 'number'.",
    "tsc --pretty": "src/a.ts:1:1 - error TS2304: Cannot find name 'nope'.\n1 nope();",
    "javac in Maven": "[ERROR] /w/src/main/java/A.java:[1,28] cannot find symbol\n  symbol:   variable nope",
    "Surefire": "[ERROR] ATest.adds -- Time elapsed: 0.01 s <<< FAILURE!\nAssertionFailedError: expected: <3>",
    "gcc": "a.c: In function 'f':\na.c:31:34: error: 'nope' undeclared\n   31 | return nope;",
    "python": 'Traceback (most recent call last):\n  File "a.py", line 1, in <module>\n    f()\nKeyError: 3',
}


@pytest.mark.parametrize("failure", FAILURES.values(), ids=FAILURES)
def test_the_failure_is_found_in_the_middle(failure):
    shown = log_excerpt(f"{NOISE}{failure}\n{NOISE}").split("\n")
    assert set(filter(None, failure.split("\n"))) <= set(shown) and len(shown) < 20


def test_of_many_errors_the_first_and_the_summary_are_kept():
    errors = "".join(f"a.ts({n},1): error TS2304: No name {n}.\n" for n in range(1, 900))
    shown = log_excerpt(f"{errors}Found 899 errors.")
    assert "No name 1." in shown and shown.endswith("Found 899 errors.")
    assert 50 < len(shown.split("\n")) <= 60 < len(log_excerpt(errors, 200).split("\n"))


def test_a_log_with_no_sign_shows_its_end():
    assert log_excerpt("".join(f"step {n}\n" for n in range(500)), 3) == "…\nstep 498\nstep 499"


def test_colours_and_progress_bars_are_left_out():
    assert plain_log("\ufeff\x1b[31;1mred\x1b[0m\r\n10%\r100%\r\nend") == "red\n100%\nend"


@given(
    st.lists(st.sampled_from([*FAILURES.values(), "", "plain", "x" * 999]) | st.text(), max_size=99), st.integers(2, 99)
)
def test_an_excerpt_is_bounded_and_holds_only_the_logs_own_lines(parts, most):
    log, width = "\n".join(parts), 240 if most <= 60 else 1000
    shown = log_excerpt(log, most).split("\n")
    assert len(shown) <= most and all(len(line) <= width and line.removesuffix("…") in log for line in shown)
