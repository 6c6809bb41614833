"""The agent protocol: its files, leases and selections, all of which end in `deciding.accept`."""

PROTOCOL = "1.1"
ROLES = ("coordinator", "review_producer", "triage", "fixer", "verifier", "publisher", "gatekeeper")
DEFAULT_AGENT = "agent"
