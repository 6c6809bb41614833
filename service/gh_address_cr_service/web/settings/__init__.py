"""Settings: the pages that edit the config file."""
