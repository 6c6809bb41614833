"""What the core expects of a provider."""

from collections.abc import Sequence

import pytest

from gh_address_cr.api import Failure, ListsChanges, ReadsSource, gate, rows
from gh_address_cr.testing.scratch import ForgeSuite, Sandbox

_TEXT = 'Why `naïve` <b>here</b>?\n\n    indented & "quoted"'


class ProviderSuite(ForgeSuite):
    """Set `name`, override `open_thread` and `missing`, and point the sandbox at an open pull request."""

    def missing(self, sandbox: Sandbox) -> Sequence[str]:
        """Words that the provider accepts, for a pull request that does not exist."""
        raise NotImplementedError

    def test_a_target_is_named_by_its_words_and_by_its_url(self, sandbox: Sandbox) -> None:
        session = sandbox.session()
        assert session.target.repository.provider == session.provider.name == self.name
        for words in (session.target.words, [session.target.url]):
            parsed = session.provider.parse(words)
            assert parsed is not None
            assert parsed.key == session.target.key

    @pytest.mark.parametrize("word", ["T1", "src/app.py", "https://forge.invalid/something/else"])
    def test_other_words_are_left_to_other_providers(self, sandbox: Sandbox, word: str) -> None:
        assert sandbox.app().provider(self.name).parse([word]) is None

    def test_a_reviewers_comment_is_an_open_thread_that_blocks_the_gate(self, sandbox: Sandbox) -> None:
        self.open_thread(sandbox, _TEXT)
        result = gate(sandbox.session())
        (thread,) = (thread for thread in result.view.snapshot.threads if thread.comments[0].body == _TEXT)
        assert (thread.resolved, thread.outdated, thread.comments[0].mine) == (False, False, False)
        assert thread.path in {file.path for file in result.session.source().diff.files}
        assert not result.passed

    def test_ids_are_distinct_and_stay_the_same(self, sandbox: Sandbox) -> None:
        reads = []
        for _ in range(2):
            self.open_thread(sandbox, _TEXT)
            reads.append(sandbox.session().read().snapshot)
        before, after = ([(t.id, c.id) for t in snapshot.threads for c in t.comments] for snapshot in reads)
        assert set(before) < set(after)
        assert len({comment for _, comment in after}) == len(after)
        assert reads[0].change.id == reads[1].change.id

    def test_the_files_and_the_diff_agree(self, sandbox: Sandbox) -> None:
        session = sandbox.session()
        snapshot = session.read(files=True).snapshot
        diff = session.provider.diff(snapshot)
        assert snapshot.change.head not in ("", snapshot.change.base)
        assert {file.path for file in snapshot.files or ()} == {file.path for file in diff.files} != set()
        for file in diff.files:
            assert file.patch is None or (file.patch.startswith("@@") and file.patch in diff.text)

    def test_a_missing_pull_request_is_a_failure(self, sandbox: Sandbox) -> None:
        sandbox.target = self.missing(sandbox)
        with pytest.raises(Failure) as raised:
            sandbox.session().read()
        assert not raised.value.code.endswith("_ERROR"), "that suffix is for bugs"

    def test_it_serves_the_code_that_the_diff_shows(self, sandbox: Sandbox) -> None:
        session = sandbox.session()
        if not isinstance(session.provider, ReadsSource):
            pytest.skip("It does not serve code.")
        source = session.source()
        path, row = next((f.path, r) for f in source.diff.files for r in rows(f.patch or "") if r.kind == "added")
        files = session.provider.read_files(session.target, source.snapshot.change.head, [path, "no/such/file"])
        assert list(files) == [path]
        assert files[path].decode().split("\n")[(row.new or 0) - 1] == row.text

    def test_it_lists_the_pull_request_by_its_branch(self, sandbox: Sandbox) -> None:
        session = sandbox.session()
        if not isinstance(session.provider, ListsChanges):
            pytest.skip("It does not list pull requests.")
        self.open_thread(sandbox, _TEXT)
        change = session.read().snapshot.change
        listed = session.provider.open_changes(change.target.repository, change.head_ref)
        assert change.target.key in {each.target.key for each in listed}
