"""Pure functions of the ledger's state and one snapshot: no clock, disk or network."""
