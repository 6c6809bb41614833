"""The documents of the agent protocol."""
