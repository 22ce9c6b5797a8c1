"""The search for a proof of a statement of the wider language. `prover.py` is the way in."""
