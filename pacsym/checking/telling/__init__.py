"""A certificate of the upper layer as a textbook would tell it."""
