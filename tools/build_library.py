"""Prove the lemma library from its hints, and store the certificates.

The search tries each lemma in m and d on binomial(m, d), or on the sum of binomial(m, i) up to d.
`solve` uses the lemma on binomial tails.
"""

import json
import sys

from pacsym.kernel.language.parser import parse_formula
from pacsym.kernel.language.terms import Statement, variables
from pacsym.kernel.proof.certificate import replay
from pacsym.search.hints import Hints
from pacsym.search.library import STORE
from pacsym.search.prove.prover import prove

INTEGERS = ("N", "d", "k", "m", "n")
SUM = "sum(binomial(m, i), i, 0, d)"


def weighted(x: str) -> list[str]:
    """Weigh the i-th term by x^(i-d), which is at least 1, and complete the binomial sum."""
    part = f"sum(binomial(m, i)*({x})^i, i, 0, d)"
    return [f"{SUM}*({x})^d <= {part}", f"{part} <= (1 + {x})^m"]


# name: (claim, givens, intermediate bounds)
LEMMAS = {
    "Sauer's bound": (f"{SUM} <= (e*m/d)^d", ["1 <= d <= m"], weighted("d/m")),
    "entropy bound on a binomial sum": (
        f"{SUM} <= (m/d)^d*(m/(m - d))^(m - d)",
        ["1 <= d <= m/2"],
        weighted("d/(m - d)"),
    ),
    "polynomial bound on a binomial sum": (f"{SUM} <= (m + 1)^d", ["0 <= d <= m"], []),
    "power bound on a binomial sum": (f"{SUM} <= m^d + 1", ["m >= 1", "d >= 0"], []),
    "a binomial tail falls": (
        "sum(binomial(n, i)*w^i, i, 0, k)*q^n <= sum(binomial(N, i)*w^i, i, 0, k)*q^N",
        ["0 < q < 1", "w > 0", "0 <= k <= N <= n", "k <= (N + 1)*(1 - q)"],
        [],
    ),
    "a binomial is at most 2^m": (
        "binomial(m, d) <= 2^m",
        ["0 <= d <= m"],
        [f"binomial(m, d) <= {SUM}", f"{SUM} <= 2^m"],
    ),
}


def main() -> None:
    stored = {}
    for name, (claim, given, bounds) in LEMMAS.items():
        formula = parse_formula(claim)
        integers = tuple(name for name in variables(*formula.terms) if name in INTEGERS)
        statement = Statement(formula, tuple(map(parse_formula, given)), integers)
        hints = Hints(bounds=tuple(map(parse_formula, bounds)))
        attempt = prove(statement, hints, effort=3, library=False)
        if attempt.certificate is None:
            sys.exit(f"{name}: stuck at {attempt.stuck}")
        replay(attempt.certificate)
        stored[name] = attempt.certificate
    STORE.write_text(json.dumps(stored, indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
