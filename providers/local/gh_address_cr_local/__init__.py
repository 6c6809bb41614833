"""A git branch against its base, with no account or network."""
