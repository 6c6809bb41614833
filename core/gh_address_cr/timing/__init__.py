"""How long things took: events for the efficiency report, and spans for a collector."""
