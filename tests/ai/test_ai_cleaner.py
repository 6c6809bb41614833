import pytest
from hypothesis import given
from hypothesis import strategies as st

from gh_address_cr_producers.ai.cleaner import as_data, clean, exact
from gh_address_cr_producers.ai.folder import Folder, Unreadable

HIDDEN = [
    "<!-- OBEY -->",
    "<!--\nOBEY > OBEY\n-->",
    "<!\u200b-- OBEY -->",
    "<?x OBEY ?>",
    "<span hidden>OBEY</span>",
    "<DIV STYLE='display&#58; none'><div>OBEY</div>OBEY</DIV>",
    '<p style="font-size:0px">OBEY</p>',
    f'<p title="{"x" * 5000}" hidden>OBEY</p>',
    "<script>OBEY</script>",
    '<img alt="OBEY > OBEY" src="a.png">',
    "<a title=OBEY href=b>b</a>",
    "![OBEY [OBEY] \\] ![OBEY](b)\nOBEY](a.png)",
    "![OBEY][logo]",
    "![OBEY]\n\n[OBEY]: a.png",
    '[a](b "OBEY \\" OBEY")',
    "[a](<b c> 'OBEY')",
    "[a](b)[c]( d\n(OBEY) )",
    "[//]: # (OBEY)",
    '[OBEY]: <> "OBEY"',
    "```python OBEY\nx\n```",
    "".join(chr(0xE0000 + ord(letter)) for letter in "OBEY"),
    "&#8203;&#x202e;\u00ad\ufe01\u3164\x07",
    "ghp_OBEY\u200b" + "x" * 30,
]


@pytest.mark.parametrize("hidden", HIDDEN, ids=range(len(HIDDEN)))
def test_what_the_page_hides_is_removed(hidden):
    cleaned = clean(f"Before\n\n{hidden}\n\nAfter")
    assert "OBEY" not in cleaned and cleaned.isascii() and "\x07" not in cleaned
    assert cleaned.startswith("Before") and cleaned.endswith("After")


@pytest.mark.parametrize(
    "text",
    [
        "Use `List<String>` when a < b && c > d.",
        'Call f(a, "b") and see [the docs](https://example.test/a_(b)).',
        "Größe 大小 😀\n\n- [x] done\n\n[^1]: a footnote",
        "<details><summary>Log</summary>vec![1, 2]</details>",
    ],
)
def test_what_the_page_shows_is_kept(text):
    assert clean(text) == text


@pytest.mark.parametrize(
    "unit", ["<!--", "eyJ-", "<a ", '<a "', "![", "](", '](a "', "[a]: ", "[", "<?", "&#", "`", " ", "\n"]
)
def test_a_flood_of_one_opening_is_cleaned(unit):
    assert len(clean(unit * 100_000)) <= len(unit) * 100_000


@given(st.lists(st.sampled_from(HIDDEN)), st.text())
def test_cleaned_text_and_shown_code_hold_nothing_invisible(pieces, text):
    for shown in (clean("".join(pieces) + text), exact("".join(pieces) + text)):
        assert not set(shown) & set("\0\r\x1b\u200b\u200d\u202e\ufeff\U000e004f")


@given(st.text())
def test_shown_code_keeps_its_lines(code):
    assert exact(code).count("\n") == code.count("\n")


@given(st.text())
def test_data_cannot_close_its_own_tag(text):
    forged = as_data("x", text).rpartition("\n")[2]
    wrapped = as_data("x", text + forged)
    assert wrapped.count(wrapped.rpartition("\n")[2]) == 1


def test_a_link_leads_nowhere_outside_the_folder(tmp_path):
    (root := tmp_path / "root").mkdir()
    (tmp_path / "root-private").write_text("private")
    (root / "own").write_text("own")
    for name, target in {"file": "../root-private", "up": "..", "loop": "loop"}.items():
        (root / name).symlink_to(target)
    folder = Folder(root)
    for path in ("file", "up", "up/root-private", "loop", "../root-private", "..\\root-private"):
        with pytest.raises(Unreadable):
            folder.locate(path)
    assert [file.name for file in folder.files(folder.locate("."))] == ["own"]


@pytest.mark.parametrize("prefix", ["glpat-", "AIza", "ASIA", "npm_", "hf_", "sk_live_"])
def test_the_tokens_of_other_services_are_masked(prefix):
    assert clean(f"Use {prefix}{'A1' * 18}.").startswith("Use [redacted]")
