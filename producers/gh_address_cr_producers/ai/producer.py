"""The producer `ai` and its flags. Every `review` loads this module, so the reviewer itself is imported late."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import attrs
import click

from gh_address_cr.api import Context, Report, ReviewRequest
from gh_address_cr_producers.ai.settings import Bounds, load_settings
lazy from gh_address_cr_producers.ai.reviewer import review

_BOUNDS = {
    "max_tokens": "Model tokens, in and out, for the whole review.",
    "max_turns": "Model requests in one conversation.",
    "max_seconds": "Time for all the model's work.",
    "max_findings": "Inline findings. The rest go in the summary.",
    "max_parallel": "Conversations that run side by side.",
    "max_part_chars": "Characters of diff in one conversation.",
}


class AiProducer:
    name = "ai"
    default_sink: str | None = "stdout"

    def __init__(self, context: Context) -> None:
        self._context = context

    def options(self) -> Sequence[click.Option]:
        defaults = attrs.asdict(Bounds())
        return [
            click.Option(
                ["--model"], multiple=True, metavar="PROVIDER:ID", help="Review with it. Repeat for fallbacks."
            ),
            click.Option(["--model-base-url"], metavar="URL", help="A server with OpenAI's chat-completions API."),
            click.Option(["--config"], type=click.Path(path_type=Path), help="The AI reviewer's settings, in TOML."),
            click.Option(["--debug"], is_flag=True, help="Stream the AI reviewer's events to stderr."),
            click.Option(["--keep-workspace"], is_flag=True, help="Keep the files that the model could read."),
            *(
                click.Option([f"--{name.replace('_', '-')}"], type=int, help=f"{text} [default: {defaults[name]}]")
                for name, text in _BOUNDS.items()
            ),
        ]

    def is_selected(self, options: Mapping[str, Any]) -> bool:
        return bool(options.get("model") or options.get("model_base_url"))

    def produce(self, request: ReviewRequest) -> Report:
        return review(request, load_settings(request.options, self._context))
