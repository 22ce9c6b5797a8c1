"""A report as text, annotations and HTML."""
