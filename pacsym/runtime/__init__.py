"""Workers, limits, parallel maps and users' files. It knows no mathematics."""
