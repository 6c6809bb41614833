"""The entry point."""

from gh_address_cr import hookimpl
lazy from gh_address_cr.api import Context, Producer
lazy from gh_address_cr_producers.ai.producer import AiProducer


@hookimpl
def gh_address_cr_producers(context: Context) -> list[Producer]:
    return [AiProducer(context)]
