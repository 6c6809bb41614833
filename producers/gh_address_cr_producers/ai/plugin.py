"""The entry point."""

from __future__ import annotations

from typing import TYPE_CHECKING

from gh_address_cr import hookimpl

if TYPE_CHECKING:
    from gh_address_cr.api import Context, Producer


@hookimpl
def gh_address_cr_producers(context: Context) -> list[Producer]:
    from gh_address_cr_producers.ai.producer import AiProducer

    return [AiProducer(context)]
