"""The frozen facts that travel between providers, producers, the core and sinks."""
