"""Each theorem as one relation between named quantities, for a chain about numbers to borrow.

Nothing ties such a name to the probability or the count that it stands for, so the relation is
cited, and so is the step that borrows it.
"""

from __future__ import annotations

import re
from typing import NamedTuple

from pacsym.derivation import Derivation

_QUANTITIES = {
    "failure": r"\Pr[\text{failure}]",
    "Q": r"\Pr[Q]",
    "regions": r"\Pi_R",
    "growth": r"\Pi_H",
    "moment": r"\mathbb{E}\,e^{s(X-p)}",
    "tail": r"\Pr[\bar X - p \ge t]",
    "few": r"\Pr[Y < \varepsilon m/2]",
    "G": r"\text{sets taken}",
    "left": r"\text{left after } j \text{ rounds}",
    "total": r"\sum_k \lvert w_k\rvert + \lvert t\rvert",
    "slack": r"\sum_i s_i",
    "V": "V",
    "inner": r"\langle \hat w, w\rangle",
    "mean": r"\mathbb{E}[\text{error}]",
}
_PAC = "0 < eps < 1; 0 < delta < 1; "
_SECOND_TERM = "d*(1 - 2*(eps*(1-delta) + delta))"


class Summary(NamedTuple):
    start: str
    sign: str
    end: str
    # Parted by semicolons.
    given: str = ""
    integers: tuple[str, ...] = ()
    # A line in between, where the ends name no quantity and would be refuted as plain algebra.
    by_way_of: str = ""

    def derivation(self, reason: str) -> Derivation:
        given = [line for line in self.given.split("; ") if line]
        words = re.findall(r"\w+", f"{self.start} {self.by_way_of} {self.given}")
        named = {name: latex for name, latex in _QUANTITIES.items() if name in words}
        chain = Derivation(self.start, given, self.integers, quantities=named)
        for line in filter(None, (self.by_way_of, self.end)):
            chain.cited(self.sign, line, reason)
        return chain


def _enough(given: str, integers: tuple[str, ...] = ()) -> Summary:
    return Summary("failure", "<=", "delta", _PAC + given, integers)


SUMMARIES = {
    "finite class bound": _enough("C >= 1; m >= log(C/delta)/eps")._replace(sign="<"),
    "Occam's razor": _enough(
        "K > 0; 0 < beta < 1; m >= (K*log(2)/eps)^(1/(1 - beta)) + log(1/delta)/((1 - beta)*eps)"
    ),
    "agnostic learning of a finite class": _enough("C >= 1; m >= 2*log(2*C/delta)/eps^2"),
    "decision lists": _enough("n >= 1; m >= (n*log(4*n) + log(2/delta))/eps"),
    "decision lists with long terms": _enough("t >= 1; m >= (t*log(2*t) + log(1/delta))/eps"),
    "short disjunctions": _enough("a >= 1; m >= 1; m >= 2*(a*log(2*a/eps) + log(1/delta))/eps"),
    "main theorem of PAC learning": _enough(
        "d >= 1; m >= max(4/eps*log2(2/delta), 8*d/eps*log2(12.611/eps))", ("m", "d")
    ),
    "Sauer's lemma": Summary(
        "growth(m)", "<=", "sum(binomial(m, i), i, 0, d)", "m >= 1; d >= 1", ("m", "d")
    ),
    "double-sample lemma": Summary(
        "Q",
        "<=",
        "2*regions(2*m)*2^(-eps*m/2)",
        "0 < eps < 1; m >= 2/eps; regions(2*m) >= 1",
        ("m",),
    ),
    "a typical second sample": Summary("few", "<", "1/2", "0 < eps < p <= 1; m >= 8/eps"),
    "lower bound from confidence": Summary(
        "failure", ">", "delta", _PAC + "0 <= m < (1-eps)/eps*log(1/delta)"
    ),
    "lower bound from dimension": Summary(
        "m",
        ">=",
        _SECOND_TERM,
        "0 < eps < 1; 0 <= failure <= delta; d >= 1; m >= 0",
        by_way_of="d*(1 - 2*mean)",
    ),
    "finite dimension is necessary": Summary(
        "m",
        ">=",
        "d/8",
        "0 < eps <= 1/4; 0 <= failure <= delta <= 1/4; d >= 1; m >= 0",
        by_way_of="d*(1 - 2*mean)",
    ),
    "Hoeffding's lemma": Summary("moment", "<=", "exp(s^2/8)", "0 <= p <= 1"),
    "Hoeffding's inequality": Summary("tail", "<=", "exp(-2*m*t^2)", "t >= 0; m >= 1"),
    "convergence of the delta rule": Summary(
        "u", "<=", "alpha*W^2/beta^2", "u >= 1; alpha > 0; beta > 0", by_way_of="inner^2/(u*beta^2)"
    ),
    "greedy set cover": Summary("G", "<=", "opt*(1 + log(m))", "opt >= 1; m >= 1", ("m",)),
    "what greedy leaves": Summary("left", "<", "1", "opt >= 2; m >= 1; j > opt*log(m)"),
    "integer weights": Summary("total", ">=", "2^((n - 2)/2)", "h >= 1; 2*h <= n <= 2*h + 1"),
    "slack of hulls that meet": Summary("slack", ">=", "2"),
    "volume of a ball": Summary("V(n)", "=", "pi^(n/2)/gamma(n/2 + 1)", "n >= 1", ("n",)),
}
