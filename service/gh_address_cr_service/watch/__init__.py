"""`watch`: polls repositories, reviews new heads, and obeys commands."""
