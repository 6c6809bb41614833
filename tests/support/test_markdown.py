import pytest

from gh_address_cr.api import code_blocks, markdown_lines


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_blocks_have_their_info_code_and_lines(newline):
    text = "a\x0cb\n````py x\n```\n````\n> ~~~\n> quoted\n\n- ```suggestion\n  new\n  ```".replace("\n", newline)
    found = [(block.info, block.code, block.is_closed, block.is_nested) for block in code_blocks(text)]
    assert found == [("py x", "```\n", True, False), ("", "quoted\n", False, True), ("suggestion", "new\n", True, True)]
    assert [markdown_lines(text)[index] for index in code_blocks(text)[0].lines] == ["````py x", "```", "````"]


@pytest.mark.parametrize("text", ["```", "```\n", "```\nx", "```\nx\n\n", "```\n  ", "````\n```"])
def test_block_that_is_never_closed_says_so(text):
    assert [block.is_closed for block in code_blocks(text)] == [False]


def test_html_hides_a_fence_unless_it_is_switched_off():
    text = "<details>\n```\ncode\n```"
    assert (len(code_blocks(text)), len(code_blocks(text, html=False))) == (0, 1)
