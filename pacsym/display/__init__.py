"""What the text, LaTeX and HTML of every result share."""
