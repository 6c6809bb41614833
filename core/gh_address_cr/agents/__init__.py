"""The agent protocol: its files, leases and selections, all of which end in `deciding.accept`."""
