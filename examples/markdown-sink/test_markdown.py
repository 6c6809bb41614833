from gh_address_cr.testing import SinkSuite


class TestMarkdown(SinkSuite):
    name = "markdown"
