"""A small tape as a scalar statement, for the scalar refuter: it finds far narrower failures."""

from __future__ import annotations

from pacsym.kernel.language.functions import RECORDS
from pacsym.kernel.language.terms import (
    CONSTANTS,
    OPERATORS,
    SIGNS,
    App,
    Formula,
    Statement,
    Term,
    Var,
    number,
)
from pacsym.search.models.tape import Node, Tape
from pacsym.search.models.walk import State

_OPPOSITE = {"<": ">=", "<=": ">", "==": "!=", "!=": "==", ">=": "<", ">": "<="}
_MOST_NODES = 250
MOST_UNKNOWNS = 8


class _TooWide(Exception):
    pass


def name_of(node: Node) -> str:
    return f"v{node}"


def arity(op: str) -> int:
    if op in RECORDS:
        return len(RECORDS[op].parameters)
    return 0 if op in CONSTANTS else 1 if op == "neg" else 2


def as_scalar(tape: Tape, state: State) -> Statement | None:
    """Each indicator, filter and choice stays as it is in the state, and that becomes a given."""
    writer = _Writer(tape, state)
    try:
        for given in tape.givens:
            writer.keep(given)
        for unknown in tape.unknowns:
            if unknown.kind == "weight":
                sign = ">" if unknown.low else ">="
                writer.given[Formula((Var(name_of(unknown.node)), number(0)), (sign,))] = None
        claim = tape.claim
        while tape.nodes[claim][0] == "and":
            claim = min(tape.nodes[claim][1:], key=state.__getitem__)
        formula = writer.relation(claim, True)
    except _TooWide:
        return None
    integers = (name_of(unknown.node) for unknown in tape.unknowns if unknown.kind == "integer")
    return Statement(formula, tuple(writer.given), tuple(integers))


class _Writer:
    def __init__(self, tape: Tape, state: State) -> None:
        self.tape, self.state, self.size = tape, state, 0
        self.given: dict[Formula, None] = {}

    def relation(self, node: Node, truth: bool) -> Formula:
        op, a, b = self.tape.nodes[node]
        if op not in SIGNS:
            raise _TooWide
        return Formula((self.term(a), self.term(b)), (op if truth else _OPPOSITE[op],))

    def keep(self, node: Node) -> None:
        """Add givens under which a condition keeps its truth."""
        (op, a, b), truth = self.tape.nodes[node], self.state[node] > 0
        if op in ("and", "or", "implies"):
            deciding = [side for side in (a, b) if (self.state[side] > 0) == truth]
            is_shared = op == "implies" or truth == (op == "and")
            for side in (a, b) if is_shared else deciding[:1]:
                self.keep(side)
        elif op == "not":
            self.keep(a)
        elif op in SIGNS and a != b:
            self.given[self.relation(node, truth)] = None

    def term(self, node: Node) -> Term:
        op, a, b = self.tape.nodes[node]
        self.size += 1
        if self.size > _MOST_NODES or node in self.tape.rough:
            raise _TooWide
        if op in ("number", "unknown"):
            return Var(name_of(node)) if op == "unknown" else number(self.tape.exact[node])
        if op in ("ind", "if"):
            self.keep(a)
            holds = self.state[a] > 0
            return self.term(b) if holds and op == "if" else number(int(holds))
        if op not in RECORDS and op not in (*OPERATORS, *CONSTANTS):
            raise _TooWide
        return App(op, tuple(map(self.term, (a, b)[: arity(op)])))
