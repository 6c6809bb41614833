"""The AI reviewer."""
