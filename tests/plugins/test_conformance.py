"""The built-in plugins pass the suites that third parties get, and faulty plugins do not."""

import json
import sys

import pytest

from gh_address_cr.api import Finding, Report, Write
from gh_address_cr.testing import ProducerSuite, ProviderSuite, Sandbox, SinkSuite
from gh_address_cr_sinks.local import LocalSink
from harness import FILE, source
from standins.gitlab import GitLabTwin
from standins.launchpad import LaunchpadTwin
from standins.model import ModelServer, finding, reviewer

FAULT = "value = load().field"


class OnAFault(ProducerSuite):
    path, faulty, clean = FILE, f"import store\n{FAULT}\n", "import store\nvalue = None\n"

    def lines(self, sandbox):
        content = (sandbox.root / FILE).read_text(encoding="utf-8")
        return [number for number, line in enumerate(content.split("\n"), 1) if line == FAULT]

    def findings(self, sandbox):
        return json.dumps([{"title": "May be None", "path": FILE, "line": line} for line in self.lines(sandbox)])


class TestInput(OnAFault):
    name = "input"

    def options(self, sandbox):
        return {"data": self.findings(sandbox).encode()}


class TestAdapter(OnAFault):
    name = "adapter"

    def options(self, sandbox):
        return {"argv": [sys.executable, "-c", f"print({self.findings(sandbox)!r})"]}


class TestAi(OnAFault):
    name = "ai"

    @pytest.fixture(autouse=True)
    def model(self, sandbox):
        with ModelServer() as self.server:
            sandbox.env |= self.server.env()
            yield

    def options(self, sandbox):
        found = [finding(FILE, line, FAULT) for line in self.lines(sandbox)]
        fixed = [] if found else [item.id for item in sandbox.session().view().items]
        self.server.script = reviewer(*found, fixed=fixed)
        return {"model": ["openai:scripted"], "model_base_url": self.server.url}


class OnGitHub:
    name = "github"

    @pytest.fixture(autouse=True)
    def pull_request(self, sandbox, twin, monkeypatch):
        self.pull = twin.add_repo().add_pull({FILE: source()})
        sandbox.target, sandbox.env = ["acme/widgets", "1"], sandbox.env | twin.env()
        for name, value in twin.env().items():  # requests reads the process's own environment.
            monkeypatch.setenv(name, value)

    def open_thread(self, sandbox, text):
        self.pull.add_thread(FILE, 1, text)

    def missing(self, sandbox):
        return ["acme/widgets", "99"]


class OnGitLab:
    name = "gitlab"

    @pytest.fixture(autouse=True)
    def merge_request(self, sandbox):
        with GitLabTwin() as gitlab:
            self.mr = gitlab.add_project("acme/tools/widgets").add_merge_request({FILE: source()})
            sandbox.target, sandbox.env = [self.mr.url], sandbox.env | gitlab.env()
            yield

    def open_thread(self, sandbox, text):
        self.mr.add_thread(FILE, 1, text)

    def missing(self, sandbox):
        return [self.mr.url + "9"]


class OnLaunchpad:
    name = "launchpad"

    @pytest.fixture(autouse=True)
    def merge_proposal(self, sandbox):
        with LaunchpadTwin() as lp:
            head, base = sandbox.commit({FILE: source()}), sandbox.git("rev-parse", "main")
            self.proposal = lp.add_proposal(sandbox.git("diff", base, head) + "\n", source_sha=head, target_sha=base)
            lp.hosted["~alice/demo/+git/demo"] = sandbox.root
            sandbox.target, sandbox.env = [self.proposal.web_url], sandbox.env | lp.env()
            yield

    def open_thread(self, sandbox, text):
        self.proposal.add_inline_comment(8, text)

    def missing(self, sandbox):
        return [self.proposal.web_url + "9"]


class TestGitHubProvider(OnGitHub, ProviderSuite):
    pass


class TestGitLabProvider(OnGitLab, ProviderSuite):
    pass


class TestLaunchpadProvider(OnLaunchpad, ProviderSuite):
    pass


class TestLocalProvider(ProviderSuite):
    name = "local"

    @pytest.fixture(autouse=True)
    def change(self, sandbox):
        sandbox.commit({FILE: source()})

    def missing(self, sandbox):
        return ["local:no-such-base"]


class TestGitHubSink(OnGitHub, SinkSuite):
    pass


class TestGitLabSink(OnGitLab, SinkSuite):
    pass


class TestCodeQualitySink(SinkSuite):
    name = "codequality"


class TestLaunchpadSink(OnLaunchpad, SinkSuite):
    pass


class TestLocalSink(SinkSuite):
    name = "local"


class TestSarifSink(SinkSuite):
    name = "sarif"


class TestStdoutSink(SinkSuite):
    name = "stdout"


def test_the_suite_catches_a_producer_whose_text_holds_a_line_number(tmp_path):
    sandbox, suite = Sandbox(tmp_path), OnAFault()

    class Numbering:
        name = suite.name = "numbering"

        def produce(self, request):
            return Report(
                findings=tuple(Finding(title=f"At {FILE}:{n}", path=FILE, line=n) for n in suite.lines(sandbox))
            )

    sandbox.offer(producers=[Numbering()])
    with pytest.raises(AssertionError, match="keep line numbers out"):
        suite.test_a_finding_keeps_its_id_when_its_line_moves(sandbox)


def test_the_suite_catches_a_sink_that_leaves_its_replies_unsigned(tmp_path):
    class Unsigned(LocalSink):
        def plan_replies(self, batch):
            return [Write("reply", {"thread": reply.thread_id, "body": reply.text}) for reply in batch.replies]

    sandbox = Sandbox(tmp_path)
    sandbox.offer(sinks=[Unsigned()])
    with pytest.raises(AssertionError):
        TestLocalSink().test_a_reply_is_posted_once_and_passes_the_gate_on_any_machine(sandbox, "kept")
