"""The built-in producers, and the readers of review bots."""
