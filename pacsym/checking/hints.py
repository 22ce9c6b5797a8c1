"""What `using=` takes, read into the hints of the proof search."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from pacsym.checking.verdict import Verdict
from pacsym.kernel.errors import InputError
from pacsym.kernel.language.terms import Formula, Term
from pacsym.search.hints import Hints
from pacsym.syntax.plain import to_plain
from pacsym.syntax.reading import as_list, read_formula, read_name, read_term


@dataclass(frozen=True)
class Split:
    """A hint for `check`: prove the claim where `condition` holds, and where it does not."""

    condition: object


def read_hints(using: object, syntax: str = "auto", beside: Sequence[Formula] = ()) -> Hints:
    """Sort proved verdicts, relations, dicts of substitutions and Splits into their kinds.

    They are read in the words of the formulas `beside` them.
    """
    lemmas: list[dict[str, Any]] = []
    bounds: list[Formula] = []
    substitution: dict[str, Term] = {}
    cases: list[Formula] = []
    for hint in as_list(using):
        if isinstance(hint, Verdict):
            if not hint or hint.certificate is None:
                claim = to_plain(hint.statement.claim)
                raise InputError(f"a lemma must be proved, but {claim} is {hint.status}")
            if "order" in hint.certificate:
                raise InputError("an order claim cannot be a lemma: state it with its constant")
            lemmas.append(hint.certificate)
        elif isinstance(hint, Split):
            cases.append(read_formula(hint.condition, syntax, beside))
        elif isinstance(hint, dict):
            for name, term in hint.items():
                substitution[read_name(name, syntax)] = read_term(term, syntax, beside)
        else:
            bounds.append(read_formula(hint, syntax, beside))
    return Hints(tuple(lemmas), tuple(bounds), substitution, tuple(cases))
