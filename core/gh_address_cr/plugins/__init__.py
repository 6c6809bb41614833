"""What a plugin implements and is handed, and how plugins are loaded."""
