import signal

import requests

from operator_kit import eventually


def test_a_token_is_stored_hashed_and_revoking_it_ends_its_sign_ins(served):
    visitor = served.visitor("maintainer")
    token = served.token("other")
    stored = b"".join(file.read_bytes() for file in (served.cwd / "state/service").glob("service.sqlite*"))
    assert not any(secret.encode() in stored for secret in (token, *visitor.cookies.values()))
    assert [each["name"] for each in served.lanes("token").ok().json] == ["maintainer", "other"]
    assert visitor.open("/settings").status_code == 403
    assert visitor.submit("/settings/repository", name="acme/new").status_code == 403
    with visitor.open("/events", stream=True) as stream:
        served.token("maintainer", "--revoke")
        served.submit()
        assert "data: 1" not in stream.text
    for path in ("/", "/threads/1", "/submit", "/tasks", "/watch", "/settings"):
        assert "/login" in visitor.open(path).url
    assert visitor.open("/events").status_code == 401
    assert visitor.submit("/login", token="wrong").status_code == 401
    assert visitor.submit("/login?next=//127.0.0.1:1/", token=token).url == f"{served.url}/"
    cookies = dict(visitor.cookies)
    visitor.submit("/logout")
    assert "/login" in visitor.open("/", cookies=cookies).url


def test_forms_need_their_token_origin_and_person(served):
    served.submit()
    visitor, stranger = served.visitor("maintainer"), served.visitor("stranger", "--admin")
    path, report = "/threads/1/report", {"status": "done", "round": 1}
    assert visitor.submit(path, csrf="", **report).status_code == 403
    assert visitor.submit(path, {"Origin": "http://127.0.0.1:1"}, **report).status_code == 403
    assert visitor.open(path).status_code == 405
    assert visitor.submit(path, **report | {"round": 2}).status_code == 409
    assert visitor.submit(path, **report | {"status": "x"}).status_code == 400
    for action in ("report", "remind", "delete"):
        assert stranger.submit(f"/threads/1/{action}", **report).status_code == 403
    assert served.kinds() == ["request"]
    assert visitor.submit(path, {"Origin": served.url}, **report).ok
    assert served.kinds() == ["request", "report"]


def test_it_binds_to_loopback_refuses_other_hosts_and_ends_cleanly(team):
    def status(host):
        return requests.get(f"{team.url}/login", headers={"Host": host}, timeout=60).status_code

    with team.serving() as server:
        assert team.url.startswith("http://127.0.0.1:")
        assert [status(host) for host in ("localhost:1", "lanes.example", "localhost.example", "[")] == [
            200,
            *[400] * 3,
        ]
        team.set_lanes({}, dashboard={"url": "https://lanes.example"})
        eventually(lambda: status("lanes.example") == 200)
        headers = requests.get(f"{team.url}/login", headers={"Host": "lanes.example"}, timeout=60).headers
        assert all(word in headers["Set-Cookie"] for word in ("Secure", "HttpOnly", "SameSite"))
        assert headers["Content-Security-Policy"].startswith("default-src 'none'")
        team.run("serve", "--json", "--port", team.url.rpartition(":")[2]).fails(5, "ADDRESS_UNAVAILABLE")
        server.send_signal(signal.SIGTERM)
        assert server.wait() == 0


def test_the_table_filters_and_pages_while_many_streams_are_open(served):
    visitor = served.visitor("author")
    streams = [visitor.open("/events", stream=True) for _ in range(60)]
    for number in range(1, 28):
        visitor.page(f"/submit?url={served.pull(title=f'Change {number}%').url}").press("Confirm and submit")
    served.lanes("report", 3, "done", by="maintainer").ok()

    def rows(query):
        return visitor.open(f"/?{query}").text.count('class="title"')

    expected = {"": 25, "page=2": 2, "page=99": 2, "page=x": 25, "status=done": 1, "q=change+17%25": 1, "q=_": 0}
    expected |= {"reviewer=other": 0, "reviewer=MAINT&status=done": 1, "forge=merged": 0, "deleted=1": 0}
    assert {query: rows(query) for query in expected} == expected
    assert all("data: 28" in stream.iter_lines(decode_unicode=True) for stream in streams)
    assert visitor.open("/threads/99999999999999999999").status_code == 404
