import pytest

from gh_address_cr.api import keep_password, redact
from gh_address_cr.support import text


@pytest.fixture(autouse=True)
def no_known_secrets(monkeypatch):
    monkeypatch.setattr(text, "_known_secrets", set())
    monkeypatch.setattr(text, "_known_passwords", set())


@pytest.mark.parametrize(
    ("password", "given", "shown"),
    [
        ("postgres", "Use postgres, as in postgresql://postgres@db/postgres.", None),
        ("postgres", "postgres://postgres:postgres@db/postgres", "postgres://postgres:[redacted]@db/postgres"),
        ("postgres", "user=postgres password='postgres'", "user=postgres password='[redacted]'"),
        ("postgres", "/db?password=postgres&user=postgres", "/db?password=[redacted]&user=postgres"),
        ("postgres", "password = read_password()", None),
        ("p@ss", "postgresql://me:p%40ss@db", "postgresql://me:[redacted]@db"),
        ("x7Kq92mfLp", "It refused x7Kq92mfLp.", "It refused [redacted]."),
    ],
)
def test_a_password_is_masked_where_it_is_one(password, given, shown):
    keep_password(password)
    assert redact(given) == (shown or given)
