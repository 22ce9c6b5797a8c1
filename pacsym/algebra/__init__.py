"""Untrusted algebra on terms, for the searches and the verbs that derive. It only proposes."""
