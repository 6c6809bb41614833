"""The events of the agent protocol."""
