"""Results as JSON and as text, for the command line and MCP alike."""
