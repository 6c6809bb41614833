"""The entry point of the built-in producers and bot readers."""

from gh_address_cr import hookimpl
lazy from gh_address_cr.api import Context, Producer, Reader
lazy from gh_address_cr_producers.adapter import AdapterProducer
lazy from gh_address_cr_producers.bots import READERS
lazy from gh_address_cr_producers.input import InputProducer


@hookimpl
def gh_address_cr_producers(context: Context) -> list[Producer]:
    return [InputProducer(context), AdapterProducer(context)]


@hookimpl
def gh_address_cr_readers() -> list[Reader]:
    return list(READERS)
