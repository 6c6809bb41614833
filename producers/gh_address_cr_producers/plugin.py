"""The entry point of the built-in producers and bot readers."""

from __future__ import annotations

from typing import TYPE_CHECKING

from gh_address_cr import hookimpl

if TYPE_CHECKING:
    from gh_address_cr.api import Context, Producer, Reader


@hookimpl
def gh_address_cr_producers(context: Context) -> list[Producer]:
    from gh_address_cr_producers.adapter import AdapterProducer
    from gh_address_cr_producers.input import InputProducer

    return [InputProducer(context), AdapterProducer(context)]


@hookimpl
def gh_address_cr_readers() -> list[Reader]:
    from gh_address_cr_producers.bots import LOGINS, BotReader

    return [BotReader(name, login) for name, login in LOGINS.items()]
