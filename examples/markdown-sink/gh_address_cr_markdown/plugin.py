"""The entry point. Every command imports it, so the sink is imported only when it is asked for."""

from gh_address_cr import hookimpl
lazy from gh_address_cr_markdown.sink import MarkdownSink

API_VERSION = 1


@hookimpl
def gh_address_cr_sinks():
    return [MarkdownSink()]
