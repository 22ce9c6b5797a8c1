"""How many sets the greedy algorithm takes to cover m elements, where opt sets would do.

The lecture prints opt*log(m), which fails for small m. The bound is opt times the harmonic number
of m, and that is at most opt*(1 + log(m)).
"""

import sympy

from pacsym.derivation import Derivation
from pacsym.theory import parameters as symbols
from pacsym.theory.enumeration import refuse_explosion, refuse_power
from pacsym.theory.exact import whole
from pacsym.theory.library import Theorem, from_library
from pacsym.theory.parameters import Parameter, count

__all__ = [
    "derivation",
    "greedy_bound",
    "harmonic_bound",
    "printed_bound",
    "shrinking_derivation",
    "two_rows",
]

_OPT = sympy.Symbol("opt")
_MOST_FRACTIONS = 10_000


def harmonic_bound(opt: Parameter = _OPT, m: Parameter = symbols.m) -> sympy.Expr:
    """opt*(1 + 1/2 + ... + 1/m).

    >>> harmonic_bound(2, 4)
    25/6
    """
    sets, elements, i = count("opt", opt), count("m", m), sympy.Symbol("i")
    if not elements.is_Integer:
        return sets * sympy.Sum(1 / i, (i, 1, elements))
    refuse_explosion(int(elements), "fractions", "use greedy_bound", _MOST_FRACTIONS)
    return sets * sympy.harmonic(elements)


def greedy_bound(opt: Parameter = _OPT, m: Parameter = symbols.m) -> sympy.Expr:
    """The simpler bound, opt*(1 + log(m))."""
    return count("opt", opt) * (1 + sympy.log(count("m", m)))


def printed_bound(opt: Parameter = _OPT, m: Parameter = symbols.m) -> sympy.Expr:
    """The lecture's opt*log(m). It is false at m = 1, and at m = 4 with opt = 2."""
    return count("opt", opt) * sympy.log(count("m", m))


def two_rows(blocks: int) -> dict[str, set[tuple[int, int]]]:
    """Two rows of (row, column) pairs, cut across into blocks of 1, 2, 4, ... columns.

    The rows cover everything, but greedy takes the blocks, all of them: the widest block left
    always holds one element more than what is left of a row.
    """
    refuse_power(2, blocks := whole("blocks", blocks, 1), "columns", "use fewer blocks", 2**16)
    rows = {f"row{row}": {(row, column) for column in range(1, 2**blocks)} for row in (1, 2)}
    return rows | {
        f"block{j + 1}": {(row, column) for row in (1, 2) for column in range(2**j, 2 ** (j + 1))}
        for j in range(blocks)
    }


def derivation() -> Derivation:
    """Greedy's number of rounds is at most any cover's size times a harmonic number."""
    return from_library("greedy set cover")


def shrinking_derivation() -> Derivation:
    """If each round covers a share 1/opt of the r[t] elements left, opt*log(m) rounds end it."""
    given = ["opt >= 2", "r[0] == m", "m >= 1", "j > opt*log(m)"]
    given.append("all(r[t] <= (1 - 1/opt)*r[t - 1] for t in 1..j)")
    return (
        Theorem("what greedy leaves", "r[j]", given, ["j"])
        .induct("r[t] <= m*(1 - 1/opt)^t", "t in 0..j", "one more round")
        .step("<=", "m*(1 - 1/opt)^j", "the last round")
        .step("<=", "m*exp(-j/opt)", "`1 - x <= exp(-x)`")
        .step("<", "1", "the bound on `j`")
    )
