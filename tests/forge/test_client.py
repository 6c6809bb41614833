"""The kit's HTTP, as a third party's provider would use it, against a server that misbehaves."""

import gzip
import select
import socket
import threading
import time
from contextlib import ExitStack, suppress
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from gh_address_cr import api
from gh_address_cr.api import Failure, FailureKind, Request, UnknownOutcome
from gh_address_cr.forge import client as client_module
from gh_address_cr.forge import messages, transport
from gh_address_cr.support import deadline

KINDS = {"set_up": "SET_UP", "incomplete": "UNAVAILABLE"}
CAUSES = api.Causes(
    *(api.Cause(kind=FailureKind[KINDS.get(name, name.upper())], code=name) for name in api.Causes._fields)
)


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.seen.append((self.command, self.path, self.headers.get("Authorization")))
        with suppress(OSError):
            self.server.answer(self)

    do_POST = do_CONNECT = do_GET

    def reply(self, body=b"[]", status=200, **headers):
        self.send_response(status)
        for name, value in {"Content_Length": len(body), **headers}.items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *args):
        pass


class Client(api.HttpClient):
    def secret(self):
        return "the-users-token"


@pytest.fixture
def serve():
    def serve(answer):
        server = stack.enter_context(ThreadingHTTPServer(("127.0.0.1", 0), Handler))
        server.answer, server.seen, server.url = answer, [], f"http://127.0.0.1:{server.server_port}"
        server.ended = threading.Event()
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        stack.callback(server.shutdown)
        stack.callback(server.ended.set)
        return server

    with ExitStack() as stack:
        yield serve


@pytest.fixture
def connect(tmp_path, monkeypatch):
    monkeypatch.setattr(client_module, "_READ_PAUSES", (0, 0, 0))

    def connect(server, **env):
        context = api.App(env={"GH_ADDRESS_CR_STATE_DIR": str(tmp_path), **env}, cwd=tmp_path).context
        rules = api.RateRules()
        return Client(api.Site(context, forge="toy", host="toy", api_url=server.url, causes=CAUSES, rules=rules))

    return connect


def failure_of(call, *args):
    with pytest.raises(Failure) as raised:
        call(*args)
    return raised.value


def test_read_is_retried_and_a_write_never_is(serve, connect):
    server = serve(lambda handler: handler.reply(status=502))
    read = failure_of(connect(server).send, Request("GET", server.url))
    write = failure_of(connect(server).send, Request("POST", server.url, {}, is_write=True))
    assert (type(read), type(write), read.code, write.code) == (Failure, UnknownOutcome, "unavailable", "unavailable")
    assert [method for method, _, _ in server.seen] == ["GET"] * 4 + ["POST"]


@pytest.mark.parametrize("status", [200, 302, 500])
def test_gzip_bomb_is_refused_whatever_its_status(serve, connect, status):
    bomb = gzip.compress(bytes(10_000_000)) * 200
    server = serve(lambda handler: handler.reply(bomb, status, Content_Encoding="gzip", Location="/"))
    failure = failure_of(connect(server).send, Request("GET", server.url))
    assert (failure.code, failure.kind, len(server.seen)) == ("FORGE_ANSWER_TOO_LARGE", FailureKind.TOO_LARGE, 1)


@pytest.mark.parametrize(
    ("piece", "times", "code"),
    [(b"{},", 1_100_000, "FORGE_ANSWER_TOO_LARGE"), (b"[", 500_000, "incomplete"), (b"9", 5000, "incomplete")],
)
def test_json_that_would_not_fit_in_memory_is_refused(serve, connect, piece, times, code):
    server = serve(lambda handler: handler.reply(b"[" + piece * times + b"0]"))
    assert failure_of(connect(server).send(Request("GET", server.url)).json).code == code


@pytest.mark.parametrize("start", [b"", b"HTTP/1.1 200 OK\r\nX-Slow: ", b"HTTP/1.1 200 OK\r\n\r\n"])
@pytest.mark.parametrize("bound", ["own", "callers"])
def test_hang_or_drip_ends(serve, connect, monkeypatch, start, bound):
    def drip(handler):
        handler.wfile.write(start)
        while not handler.server.ended.wait(0.01):
            handler.wfile.write(b" " if start else b"")

    if bound == "own":
        monkeypatch.setattr(transport, "READ_SECONDS", 0.05)
    server = serve(drip)
    with api.deadline(0.1 if bound == "callers" else 3600):
        assert failure_of(connect(server).send, Request("GET", server.url)).kind is FailureKind.UNREACHABLE


def test_inner_deadline_never_extends_the_outer_one_and_ends_pauses():
    with api.deadline(5), api.deadline(500):
        assert deadline.time_left() <= 5 and not api.Tries([6]).again()
    assert deadline.time_left(700) == 700


def test_list_that_never_ends_is_refused(serve, connect, monkeypatch):
    monkeypatch.setattr(client_module, "MOST_PAGES", 5)
    for step, requests in ((0, 2), (1, 5)):
        server = serve(lambda h, step=step: h.reply(Link=f'<{h.server.url}/{len(h.server.seen) * step}>; rel="next"'))
        assert failure_of(list, connect(server).each_page(Request("GET", server.url))).code == "incomplete"
        assert len(server.seen) == requests


def test_download_keeps_the_end_and_the_token_stays_at_home(serve, connect):
    store = serve(lambda handler: handler.reply(b"x" * 1_000_000 + b"the end"))
    home = serve(lambda handler: handler.reply(status=302, Location=f"{store.url}/log?sig=1"))
    response = connect(home).download(f"{home.url}/log", tail=7)
    assert (response.content, response.skipped) == (b"the end", 1_000_000)
    assert [seen[2] for seen in home.seen + store.seen] == ["Bearer the-users-token", None]


def test_neither_a_write_nor_a_next_page_goes_to_another_host(serve, connect):
    other = serve(lambda handler: handler.reply())
    home = serve(lambda handler: handler.reply(status=307, Location=other.url))
    assert isinstance(failure_of(connect(home).send, Request("POST", home.url, {}, is_write=True)), UnknownOutcome)
    home.answer = lambda handler: handler.reply(Link=f'<{other.url}>; rel="next"')
    assert failure_of(list, connect(home).each_page(Request("GET", home.url))).code == "refused"
    assert other.seen == []


def test_proxy_comes_from_the_apps_environment(serve, connect):
    home, proxy = serve(lambda handler: handler.reply()), serve(lambda handler: handler.reply())
    with pytest.MonkeyPatch.context() as patch:
        for name in ("no_proxy", "NO_PROXY"):
            patch.delenv(name, raising=False)
        connect(home, HTTP_PROXY=proxy.url).send(Request("GET", f"{home.url}/a"))
        connect(home, HTTP_PROXY=proxy.url, NO_PROXY="127.0.0.1").send(Request("GET", f"{home.url}/b"))
    assert [seen[1] for seen in proxy.seen + home.seen] == [f"{home.url}/a", "/b"]


@pytest.mark.parametrize(
    "headers",
    [
        {"Retry_After": "1800000000"},
        {"Retry_After": "9" * 5000},
        {"Retry_After": "Fri, 31 Dec 2083 23:59:59 GMT"},
        {"RateLimit_Remaining": "0", "RateLimit_Reset": "9" * 20},
    ],
)
def test_absurd_wait_is_not_remembered(serve, connect, headers):
    server = serve(lambda handler: handler.reply(status=429, **headers))
    failure = failure_of(connect(server).send, Request("GET", server.url))
    assert failure.kind is FailureKind.RATE_LIMITED and "about 1 min" in failure.remedy
    server.answer = lambda handler: handler.reply()
    assert connect(server).send(Request("GET", server.url)).rows() == []


def test_absurd_wait_that_an_older_release_stored_is_ignored(serve, connect):
    server = serve(lambda handler: handler.reply())
    client, name = connect(server), f"holds/{api.digest('the-users-token')}/all"
    client.site.pace.hold(name, 1800)
    assert failure_of(client.send, Request("GET", server.url)).kind is FailureKind.RATE_LIMITED
    client.site.pace.hold(name, 1_800_000_000)
    assert client.send(Request("GET", server.url)).ok


def test_wait_is_read_in_each_form():
    soon = time.time() + 600
    forms = [{"retry-after": "600"}, {"retry-after": formatdate(soon, usegmt=True)}]
    forms += [{f"{x}ratelimit-remaining": "0", f"{x}ratelimit-reset": str(int(soon))} for x in ("", "x-")]
    assert [api.Limit.announced(form).seconds for form in forms] == [pytest.approx(600, abs=60)] * 4
    assert api.Limit.announced({"retry-after": "soon", "ratelimit-remaining": "5"}) is None


def test_cancelled_command_sends_nothing_more(serve, connect):
    server = serve(lambda handler: handler.reply(status=502))
    with api.cancelled_when(lambda: bool(server.seen)):
        assert failure_of(connect(server).send, Request("GET", server.url)).kind is FailureKind.CANCELLED
    assert len(server.seen) == 1


def test_pages_are_bounded_together_and_anew_for_each_reading(serve, connect, monkeypatch):
    @api.guards_reads(CAUSES.incomplete)
    class Provider:
        def read(self, pages):
            return [client.send(Request("GET", server.url)).rows() for _ in range(pages)]

    monkeypatch.setattr(messages, "MOST_READING_VALUES", 10)
    client = connect(server := serve(lambda handler: handler.reply(b"[1,2,3]")))
    assert failure_of(Provider().read, 4).code == "FORGE_ANSWER_TOO_LARGE"
    assert Provider().read(3) == [[1, 2, 3]] * 3


def test_guard_covers_inherited_methods_and_keeps_overrides():
    class Base:
        def read(self):
            return "base"

        def comments(self):
            yield api.Comment(id="1", author=None, body=None)

    @api.guards_reads(CAUSES.incomplete)
    class Provider(Base):
        def read(self):
            return "own"

    assert Provider().read() == "own"
    assert "Comment.body" in failure_of(list, Provider().comments()).message


def test_manuals_forge_reads_its_pages_and_names_an_odd_one(serve, connect, tmp_path):
    manual = (Path(__file__).parents[2] / "plugins.md").read_text(encoding="utf-8")
    names = {}
    exec(manual.partition("\n## The forge kit\n")[2].partition("```python\n")[2].partition("```")[0], names)
    server = serve(lambda handler: handler.reply(b'[{"id": 1, "by": "ann", "text": "Why?"}]'))
    env = {"GH_ADDRESS_CR_STATE_DIR": str(tmp_path), "HUB_URL": server.url, "HUB_TOKEN": "a-hub-token"}
    hub = names["Hub"](api.App(env=env, cwd=tmp_path).context)
    assert [comment.body for comment in hub.comments("7")] == ["Why?"]
    assert server.seen == [("GET", "/changes/7/comments", "Bearer a-hub-token")]
    server.answer = lambda handler: handler.reply(b'[{"id": 1}]')
    assert failure_of(hub.comments, "7").code == "HUB_INCOMPLETE_RESPONSE"


@pytest.mark.parametrize(
    ("header", "link"),
    [
        (
            '<http://a/1?x=1,2>; rel="prev", <http://a/3?x=1,2>; rel="next", <http://a/9>; rel="last"',
            "http://a/3?x=1,2",
        ),
        ("<http://a/3>;title=x;rel=next", "http://a/3"),
        ('<http://a/1?rel=next>; rel="prev"', ""),
    ],
)
def test_the_next_page_is_read_from_the_link_header(serve, connect, header, link):
    server = serve(lambda handler: handler.reply(Link=header))
    assert connect(server).send(Request("GET", f"{server.url}/a b/é?q=%2F")).next_link == link
    assert server.seen[0][1] == "/a%20b/%C3%A9?q=%2F"


def test_https_is_tunnelled_through_the_proxy_and_still_verified(serve, user):
    def tunnel(handler):
        with socket.create_connection(("localhost", int(user.twin.host.partition(":")[2]))) as forge:
            handler.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
            other = {forge: handler.connection, handler.connection: forge}
            while data := (ready := select.select(other, [], [])[0][0]).recv(65536):
                other[ready].sendall(data)

    proxy = serve(tunnel)
    user.env |= {"HTTPS_PROXY": proxy.url.removeprefix("http://"), "NO_PROXY": ""}
    user.run("active-pr", target=False).ok()
    assert proxy.seen == [("CONNECT", user.twin.host, None)]
    del user.env["SSL_CERT_FILE"], user.env["REQUESTS_CA_BUNDLE"]
    user.run("address").fails(5, "GH_ENVIRONMENT_FAILED")
