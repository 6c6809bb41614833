"""The kit that every provider and sink builds on."""
