"""The built-in commands, as `--help` lists them. A test holds each summary to its command's docstring."""

from gh_address_cr.cli.kit import CommandEntry, Topic

HEADINGS: frozendict[Topic, str] = frozendict(
    {
        "loop": "The loop",
        "findings": "Findings",
        "service": "The service",
        "set-up": "Set-up",
        "agents": "The protocol for many agents",
        "other": "From plugins",
    }
)


def _entry(topic: Topic, place: str, summary: str) -> CommandEntry:
    return CommandEntry(f"gh_address_cr.cli.commands.{place}", summary, topic)


COMMANDS = {
    "address": _entry("loop", "address:address", "List the feedback that needs an answer, and the next command."),
    "answer": _entry("loop", "answer:answer", "Decide on feedback, and publish the replies as one review."),
    "apply": _entry("loop", "apply:apply", "Write reviewers' suggestions into the work tree."),
    "wait": _entry("loop", "wait:wait", "Wait for checks and review bots, and print what is new."),
    "final-gate": _entry(
        "loop", "final_gate:final_gate", "Read the forge afresh, and prove that nothing is left for you to do."
    ),
    "inbox": _entry("loop", "inbox:inbox", "List your open pull requests, with whose move it is and the next command."),
    "threads": _entry("loop", "threads:threads", "List every thread, settled or not, with its whole conversation."),
    "active-pr": _entry("loop", "active_pr:active_pr", "Find a branch's open pull request."),
    "revalidate": _entry(
        "loop", "revalidate:revalidate", "Give every published fix one fresh validation, as after a restack."
    ),
    "verify": _entry(
        "loop",
        "verify:verify",
        "Check a proof against its ledger's hash chain and the forge, and say what has changed since.",
    ),
    "review": _entry(
        "findings",
        "review:review",
        "Take findings from a file, plugins or a model, and deliver them to a sink if there is one.",
    ),
    "findings": _entry(
        "findings", "findings:findings", "Take a tool's findings into the session, without reading the forge."
    ),
    "adapter": _entry(
        "findings",
        "adapter:adapter",
        "Run a command, and take the findings that it prints. Our own options come before the target.",
    ),
    "review-to-findings": _entry(
        "findings",
        "review_to_findings:review_to_findings",
        "Turn `finding` blocks into findings JSON. It ingests nothing.",
    ),
    "doctor": _entry("set-up", "doctor:doctor", "Check the login, access to a repository, and the state directory."),
    "skill": _entry("set-up", "skill:skill", "The skill that teaches a coding agent to use this tool."),
    "schema": _entry(
        "set-up", "schema:schema", "Print the JSON Schema of an input or output format, or list the formats."
    ),
    "plugins": _entry("set-up", "plugins:plugins", "List the plugins, their packages and what they offer."),
    "rebuild": _entry("set-up", "rebuild:rebuild", "Set a damaged ledger aside, and start a new one from the forge."),
    "submit-feedback": _entry(
        "set-up",
        "submit_feedback:submit_feedback",
        "Draft an issue about this tool, with secrets, emails, paths and your repository's name masked.",
    ),
    "version": _entry("set-up", "version:version", "Print the version."),
    "agent": _entry("agents", "agent:agent", "Work item by item, alone or with other agents."),
    "command-session": _entry(
        "agents",
        "command_session:command_session",
        "Run several commands in order. One that fails does not stop the rest.",
    ),
    "submit-action": _entry(
        "agents",
        "submit_action:submit_action",
        "Write the response to an ActionRequest, or decide on the finding of a loop request.",
    ),
}
