"""Classical lemmas about binomials, as certificates. They are replayed whenever they are used.

`tools/build_library.py` holds their statements and hints, and writes `library.json`.
"""

from __future__ import annotations

import json
from functools import cache
from pathlib import Path

from pacsym.kernel.proof.certificate import statement_of
from pacsym.search.prove.plans import Lemma

STORE = Path(__file__).with_name("library.json")


@cache
def shipped_lemmas() -> tuple[Lemma, ...]:
    stored = json.loads(STORE.read_text(encoding="utf-8"))
    return tuple(Lemma(name, statement_of(proof), proof) for name, proof in stored.items())
