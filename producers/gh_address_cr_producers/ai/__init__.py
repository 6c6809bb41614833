"""The AI reviewer. It reviews as the producer `ai`, and these names are all else that the service uses of it."""

lazy from gh_address_cr_producers.ai.asking import ask
lazy from gh_address_cr_producers.ai.cleaner import as_data, clean
lazy from gh_address_cr_producers.ai.instructions import MissingInstructions, read_base_rules
lazy from gh_address_cr_producers.ai.models import Endpoint, endpoints
lazy from gh_address_cr_producers.ai.outgoing import safe_text
lazy from gh_address_cr_producers.ai.settings import Bounds
lazy from gh_address_cr_producers.ai.shell import shell_tools
lazy from gh_address_cr_producers.ai.triaging import triage
lazy from gh_address_cr_producers.ai.workspace import Workspace, prepare_workspace

__all__ = [
    "Bounds",
    "Endpoint",
    "MissingInstructions",
    "Workspace",
    "as_data",
    "ask",
    "clean",
    "endpoints",
    "prepare_workspace",
    "read_base_rules",
    "safe_text",
    "shell_tools",
    "triage",
]
