"""The gate, and the proofs that it leaves."""
