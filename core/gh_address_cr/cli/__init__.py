"""The command line. A command parses, makes one call into the library, and shows the result."""
