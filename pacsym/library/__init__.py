"""Proved lemmas, and the matcher that finds them by shape.

`topics/` holds each lemma's statement and hints, a file a topic. `tools/build_library.py` proves
them and writes `built/`. Nothing here is trusted: a lemma's certificate goes into each proof that
cites it, and is replayed there.
"""
