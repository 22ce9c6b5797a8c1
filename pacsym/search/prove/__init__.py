"""The search for a proof of a scalar statement."""
