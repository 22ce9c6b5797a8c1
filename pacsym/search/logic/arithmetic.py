"""Linear arithmetic with each monomial as an unknown, on facts and on products of facts."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial

from flint import fmpq

from pacsym.kernel.logic import nodes
from pacsym.kernel.logic.nodes import FALSE, ONE, TRUE, Node
from pacsym.search.logic.context import Context
from pacsym.search.logic.facts import Fact, assume, by_logic, discharge, part
from pacsym.search.logic.scalars import law
from pacsym.search.logic.shapes import cofactor, constant_part, factored, literal, positive
from pacsym.search.prove.simplex import nonnegative_solution

_MOST_ROWS = 90


@dataclass(eq=False)
class Row:
    """`term sign 0`: the multiplier times the terms of some relations, which `proofs` can prove."""

    term: Node
    sign: str
    claims: tuple[Node, ...]
    proofs: tuple[Callable[[], Fact | None], ...]
    multiplier: Node = ONE

    def times(self, other: Row) -> Row:
        sign = ">" if self.sign == other.sign == ">" else ">="
        joined = self.claims + other.claims, self.proofs + other.proofs
        return Row(self.term * other.term, sign, *joined)


def _row(claim: Node, proof: Callable[[], Fact | None]) -> Row | None:
    found = literal(claim)
    return Row(*found, (claim,), (proof,)) if found and found[1] != "!=" else None


def _rows(context: Context, facts: Sequence[Fact]) -> Iterator[Row]:
    for fact in facts:
        if row := _row(fact.claim, lambda fact=fact: fact):  # type: ignore[misc]
            if row.sign == ">" and _seems_whole(context, row.term):
                tight = partial(_tightened, context, fact, row.term)
                row = _row(_at_least_one(row.term), tight) or row
            yield row


def _seems_whole(context: Context, term: Node) -> bool:
    listed = context.search.statement.integers
    return all(name in listed or claim in context.known for name, claim in _wholeness(term))


@lru_cache(maxsize=1 << 12)
def _wholeness(term: Node) -> list[tuple[str, Node]]:
    claims = ((f.label, nodes.integer(f)) for m, _ in term.terms for f in m.factors)
    return [(name, claim) for name, claim in claims if claim is not TRUE]


@lru_cache(maxsize=1 << 12)
def _at_least_one(term: Node) -> Node:
    return nodes.nonnegative(term - 1)


def _tightened(context: Context, fact: Fact, term: Node) -> Fact | None:
    whole = context.prove(nodes.integer(term))
    claim, lemma = _at_least_one(term), law("x >= 1", "x > 0", integers="x")
    return whole and Fact("instance", [lemma, {"x": term}], [whole, fact], claim)


def by_arithmetic(
    context: Context, goal: Node, facts: Sequence[Fact], multiply: bool = False
) -> Fact | None:
    """The goal is a relation, or FALSE."""
    if (found := literal(goal)) and found[1] == "==":
        halves = (
            by_arithmetic(context, nodes.nonnegative(t), facts, multiply)
            for t in (found[0], -found[0])
        )
        return (
            (first := next(halves))
            and (second := next(halves))
            and antisymmetry(goal, first, second)
        )
    supposed = [] if goal is FALSE else [assume(~goal)]
    rows = list(_rows(context, [*supposed, *facts]))
    rows = _useful(rows + _products(rows, len(supposed)) if multiply else rows)
    context.search.spend(0.3 + len(rows) ** 2 / 150)
    weights = {rows[k]: c for k, c in _weights(tuple((r.term, r.sign) for r in rows)).items()}
    if not weights:
        return None
    proofs = [proof() for row in weights for proof in row.proofs]
    if None in proofs:
        return None
    table = [[row.multiplier * weight, *row.claims] for row, weight in weights.items()]
    used = [proof for proof in proofs if proof and proof not in supposed]
    if not any(supposed[0] in proof.used for proof in used if supposed):
        return Fact("linear", [goal, table], used, goal)
    absurd = Fact("linear", [FALSE, table], filter(None, proofs), FALSE)
    return by_logic(goal, discharge(~goal, absurd))


def antisymmetry(goal: Node, first: Fact, second: Fact) -> Fact:
    return Fact(
        "instance", [law("x == 0", "x >= 0", "x <= 0"), {"x": goal.args[0]}], [first, second], goal
    )


@lru_cache(maxsize=1 << 13)
def _pulls(term: Node, sign: str) -> tuple[frozenset[Node], frozenset[Node]]:
    """The monomials that a row can add, and those that it can take away."""
    up, down = (
        frozenset(m for m, c in term.terms if m is not ONE and (sign == "==" or c * side > 0))
        for side in (1, -1)
    )
    return up, down


def _useful(rows: list[Row]) -> list[Row]:
    """Drop each row with a monomial that no other row can cancel."""
    left = [(row, *_pulls(row.term, row.sign)) for row in rows]
    while True:
        above: set[Node] = set()
        below: set[Node] = set()
        shared: set[Node] = set()
        for _, up, down in left:
            shared |= (up & below) | (down & above)
            above |= up
            below |= down
        kept = [item for item in left if item[1] <= shared and item[2] <= shared]
        if len(kept) == len(left):
            return [row for row, *_ in kept[:_MOST_ROWS]]
        left = kept


@lru_cache(maxsize=1 << 12)
def _weights(rows: tuple[tuple[Node, str], ...]) -> dict[int, fmpq]:
    """Farkas' lemma: weights, by the place of the row, that add the rows up to a falsehood."""
    # Unless some row fails where every monomial is 0, they all hold there.
    constants = ((constant_part(term), sign) for term, sign in rows)
    if not any(
        c < 0 or (c > 0 if sign == "==" else not c and sign == ">") for c, sign in constants
    ):
        return {}
    columns = [(k, t) for k, row in enumerate(rows) for t in ((1, -1) if row[1] == "==" else (1,))]
    places = {m: None for term, _ in rows for m, _ in term.terms} | {ONE: None}
    matrix = {m: [fmpq(0)] * len(columns) + [fmpq(int(m is ONE))] for m in places}
    for column, (k, turn) in enumerate(columns):
        for monomial, weight in rows[k][0].terms:
            matrix[monomial][column] = weight * turn
    strict = [*(fmpq(int(rows[k][1] == ">")) for k, _ in columns), fmpq(1)]
    solution = nonnegative_solution([*matrix.values(), strict], [fmpq(0)] * len(matrix) + [fmpq(1)])
    weights: dict[int, fmpq] = {}
    for (k, turn), weight in zip(columns, solution or (), strict=False):
        weights[k] = weights.get(k, 0) + weight * turn
    return {k: weight for k, weight in weights.items() if weight}


def _square(term: Node) -> Fact:
    return Fact("instance", [law("x^2 >= 0"), {"x": term}], (), nodes.nonnegative(term * term))


def _products(rows: list[Row], goals: int) -> list[Row]:
    """Products that have a monomial of the goal, then those with a monomial of these."""
    by_monomial: dict[Node, list[Row]] = {}
    for row in rows:
        for monomial, _ in row.term.terms:
            by_monomial.setdefault(monomial, []).append(row)
    made: dict[Node, Row] = {row.term: row for row in rows}
    wanted = [m for row in rows[: goals or None] for m, _ in row.term.terms]
    wanted += [
        m
        for row in rows
        if any(m in wanted for m, _ in row.term.terms if m is not ONE)
        for m, _ in row.term.terms
    ]
    seen = {ONE}
    for _ in range(3):
        new: list[Row] = []
        for monomial in dict.fromkeys(wanted):
            if monomial not in seen and len(made) + len(new) < 4 * _MOST_ROWS:
                seen.add(monomial)
                new += _with_monomial(monomial, by_monomial)
        new = [row for row in new if made.setdefault(row.term, row) is row]
        wanted = [monomial for row in new for monomial, _ in row.term.terms]
    return list(made.values())[len({row.term for row in rows}) :]


def _with_monomial(monomial: Node, by_monomial: dict[Node, list[Row]]) -> Iterator[Row]:
    if sign := _sign_row(monomial, by_monomial):
        yield sign
    for divisor, rows in by_monomial.items():
        if divisor is ONE or (rest := cofactor(monomial, divisor)) in (None, ONE):
            continue
        assert rest
        sign = _sign_row(rest, by_monomial)
        others = [
            row
            for row in by_monomial.get(rest, ())
            if row.sign != "==" and len(row.term.weights) < 4
        ]
        for row in rows:
            if row.sign == "==":
                yield Row(row.term * rest, "==", row.claims, row.proofs, rest)
            else:
                yield from map(
                    row.times, [*others[:4], *([sign] if sign and rest.op == "*" else [])]
                )


def _sign_row(monomial: Node, by_monomial: dict[Node, list[Row]]) -> Row | None:
    """The monomial's sign, from the signs of its factors and from squares."""
    found = Row(ONE, ">", (), ())
    factors = list(monomial.factors)
    while factors:
        factor = factors.pop()
        signs = [
            row
            for row in by_monomial.get(factor, ())
            if len(row.term.weights) < 2 and row.sign != "=="
        ]
        if signs:
            found = found.times(min(signs, key=lambda row: row.sign))
        elif factor in factors:
            factors.remove(factor)
            square = _row(nodes.nonnegative(factor * factor), partial(_square, factor))
            assert square
            found = found.times(square)
        else:
            return None
    return found


def from_facts(context: Context, goal: Node, *facts: Fact) -> Fact | None:
    """The goal by linear arithmetic on the relations among the conjuncts of these facts alone."""
    for fact in facts:
        if goal in fact.claim.conjuncts or fact.claim is FALSE or goal is TRUE:
            return part(fact, goal)
    conjuncts = [part(fact, claim) for fact in facts for claim in fact.claim.conjuncts]
    return by_arithmetic(context, goal, conjuncts)


def by_factors(context: Context, goal: Node) -> Fact | None:
    """The sign of a product from its factors' signs; and of a short sum from those of its terms."""
    term, sign = literal(goal) or (ONE, "")
    if ">" not in sign:
        return None
    scale, factors = factored(term)
    if sum(count for _, count in factors) < 2:
        pieces = [monomial * weight for monomial, weight in term.terms if monomial.op == "*"]
        pieces = [piece for piece in pieces if piece.value is None] if len(term.weights) < 5 else []
        signs = [
            context.prove(positive(piece)) or context.prove(nodes.nonnegative(piece))
            for piece in pieces
        ]
        own = (
            [
                context.prove(positive(m * c)) or context.prove(nodes.nonnegative(m * c))
                for m, c in term.terms
                if m.op != "*"
            ]
            if signs and all(signs)
            else []
        )
        return (
            from_facts(context, goal, *filter(None, [*signs, *own]))
            if signs and all(signs)
            else None
        )
    facts: list[Fact] = []
    for factor, count in factors:
        if count % 2 == 0 and sign == ">=":
            facts += [_square(factor)] * (count // 2)
            continue
        test = positive if sign == ">" else nodes.nonnegative
        if not (fact := context.prove(test(factor)) or context.prove(test(-factor))):
            nonzero = count % 2 == 0 and context.cite(law("x^2 > 0", "x != 0"), x=factor)
            if not nonzero:
                return None
            facts += [part(nonzero, positive(factor * factor))] * (count // 2)
        else:
            facts += [fact] * count
    whole = nodes.product((literal(fact.claim) or (ONE,))[0] for fact in facts)
    ratio = nodes.primitive(term)[0] / nodes.primitive(whole)[0]
    if ratio < 0 or not scale:
        return None
    return Fact(
        "linear", [goal, [[ONE * ratio, *(f.claim for f in facts)], [ONE, ~goal]]], facts, goal
    )
