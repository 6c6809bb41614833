"""The entry point. Every command imports it, so the producer is imported only when it is asked for."""

from gh_address_cr import hookimpl
lazy from gh_address_cr_todo.producer import TodoProducer

API_VERSION = 1


@hookimpl
def gh_address_cr_producers():
    return [TodoProducer()]
