"""The connection that is opened while a command loads."""

import ssl

import pytest

from gh_address_cr.forge import dialing


@pytest.fixture(autouse=True)
def no_proxy(monkeypatch):
    for name in ("https_proxy", "all_proxy", "HTTPS_PROXY", "ALL_PROXY"):
        monkeypatch.delenv(name, raising=False)


def dial(twin, name="localhost", trusted=True):
    port = int(twin.host.partition(":")[2])
    certificates = str(twin.folder / "ca.pem") if trusted else None
    return dialing.dial(f"https://{name}:{port}", {}, certificates, 2), (name, port)


def test_each_is_given_once_and_only_for_its_own_address(twin):
    early, address = dial(twin)
    assert early.take(("localhost", address[1] + 1)) is None
    with early.take(address) as first, early.take(address) as second:
        assert first is not second and first.getpeercert() and second.getpeercert()
    assert early.take(address) is None
    assert twin.requests == []


def test_an_old_one_is_not_used(twin, monkeypatch):
    monkeypatch.setattr(dialing, "_FRESH_SECONDS", -1)
    early, address = dial(twin)
    assert early.take(address) is None


def test_the_certificate_is_checked_and_a_further_try_dials_anew(twin):
    early, address = dial(twin, trusted=False)
    with pytest.raises(ssl.SSLCertVerificationError):
        early.take(address)
    assert early.take(address) is None


@pytest.mark.parametrize("variable", ["HTTPS_PROXY", "all_proxy"])
def test_it_never_goes_round_a_proxy(twin, variable):
    assert dialing.dial(f"https://{twin.host}", {variable: f"http://{twin.host}"}, None) is None
