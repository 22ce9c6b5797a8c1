"""Abstract functions with unknown values: at the points that are read, or piecewise linear."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from typing import Any

from pacsym.kernel.language.terms import Term
from pacsym.kernel.models.model import Piece
from pacsym.search.models.shapes import Shape
from pacsym.search.models.tape import Node, Tape

Write = Callable[[Node], Term]
# For each form: which of its pieces may slope, and whether it may jump between them.
_FORMS = {
    "line": ((True,), False),
    "kink": ((True, True), False),
    "jump": ((True, True), True),
    "step": ((False, False), True),
    "steps": ((False, False, False), True),
    "ramp": ((False, True, False), False),
    "zigzag": ((True, True, True), False),
}


def beside(tape: Tape, points: list[Node], signs: tuple[int, ...]) -> list[Node]:
    return [tape.apply("add", x, tape.number(Fraction(s, 997))) for x in points for s in signs]


class Points:
    """An unknown value for each call. Calls whose arguments turn out equal take the first."""

    def __init__(self, tape: Tape, name: str) -> None:
        self.tape, self.name = tape, name
        self.calls: dict[tuple[Any, ...], Node] = {}
        self.elsewhere: Node | None = None

    def landmarks(self) -> list[Node]:
        points = [x for args in self.calls for x in args if isinstance(x, int)]
        return points + beside(self.tape, points, (1,))

    def at(self, args: tuple[Any, ...], probing: bool) -> Node:
        """A probe stands for all the points that are not listed, so it adds none."""
        tape = self.tape
        if args not in self.calls and not probing:
            self.calls[args] = tape.unknown(self.name)
        elif args not in self.calls and self.elsewhere is None:
            self.elsewhere = tape.unknown(self.name)
        listed = list(self.calls)
        value = self.calls.get(args, self.elsewhere or 0)
        for other in reversed(listed[: listed.index(args)] if args in self.calls else listed):
            pairs = [(x, y) for x, y in zip(args, other, strict=True) if x != y]
            if all(isinstance(x, int) for x, _ in pairs):
                same = tape.fold("and", [tape.apply("==", *pair) for pair in pairs], tape.true)
                if same != tape.false:
                    otherwise = tape.apply("if", tape.apply("not", same), value)
                    value = tape.apply("add", tape.apply("if", same, self.calls[other]), otherwise)
        return value

    def pieces(self, write: Write) -> Iterator[Piece]:
        rest, seen = write(self.elsewhere or self.tape.zero), set()
        for args, value in self.calls.items():
            tests = tuple(
                (i, "==", write(x) if isinstance(x, int) else x) for i, x in enumerate(args)
            )
            if tests not in seen and write(value) != rest:
                yield Piece(tests, write(value))
            seen.add(tests)
        yield Piece((), rest)


@dataclass
class _Curve:
    knots: list[Node]
    # Each knot is in the piece on its left, or on its right.
    signs: list[str]
    slopes: list[Node]
    constants: list[Node]
    # The slope in each real argument but the last.
    others: dict[int, Node]


class Lines:
    """Piecewise linear in the last real argument, with a curve for each choice of members."""

    def __init__(
        self, tape: Tape, name: str, shape: Shape, words: list[str], most: list[Node]
    ) -> None:
        self.tape, self.name, self.shape, self.words, self.most = tape, name, shape, words, most
        self.curves: dict[tuple[Any, ...], _Curve] = {}
        self.read: list[Node] = []

    def landmarks(self) -> list[Node]:
        knots = [knot for curve in self.curves.values() for knot in curve.knots]
        jumps = _FORMS.get(self.shape.curve, _FORMS["kink"])[1]
        return [*knots, *beside(self.tape, knots, (1, -1) * jumps), *self.read[:4]]

    def at(self, args: tuple[Any, ...], probing: bool) -> Node:
        do = self.tape.apply
        key = tuple(None if isinstance(x, int) else x for x in args)
        if key not in self.curves:
            self.curves[key] = self._curve([i for i, x in enumerate(key) if x is None][:-1])
        curve, x = self.curves[key], [x for x in args if isinstance(x, int)][-1]
        self.read += [x] * (not probing and x not in self.read)
        lines = [
            c if slope == self.tape.zero else do("add", c, do("mul", slope, x))
            for slope, c in zip(curve.slopes, curve.constants, strict=True)
        ]
        value = lines.pop()
        for knot, sign, line in reversed(list(zip(curve.knots, curve.signs, lines, strict=True))):
            before = do(sign, x, knot)
            value = do("add", do("if", before, line), do("if", do("not", before), value))
        return self.tape.fold(
            "add", [value, *(do("mul", s, args[i]) for i, s in curve.others.items())]
        )

    def _curve(self, others: list[int]) -> _Curve:
        tape, do, words = self.tape, self.tape.apply, self.words
        sloping, may_jump = _FORMS.get(self.shape.curve, _FORMS["kink"])
        if {"convex", "concave", "lipschitz"} & set(words) and (may_jump or not all(sloping)):
            sloping, may_jump = (True,) * len(sloping), False
        knots = [tape.unknown(f"{self.name} knot") for _ in sloping[1:]]
        slopes = [tape.unknown(f"{self.name} slope") if s else tape.zero for s in sloping]
        jumps = [tape.unknown(f"{self.name} jump") if may_jump else tape.zero for _ in knots]
        constants = [tape.unknown(self.name)]
        for knot, jump, (before, after) in zip(knots, jumps, pairwise(slopes), strict=True):
            bend = do("mul", do("sub", before, after), knot) if before != after else tape.zero
            constants.append(tape.fold("add", [constants[-1], jump, bend]))
        needs = [("<", *pair) for pair in pairwise(knots)]
        for word, sign in (("increasing", ">="), ("decreasing", "<=")):
            needs += [(sign, x, tape.zero) for x in (*slopes, *jumps) if word in words]
        for word, sign in (("convex", "<="), ("concave", ">=")):
            needs += [(sign, *pair) for pair in pairwise(slopes) if word in words]
        needs += [("<=", do("abs", slope), most) for slope in slopes for most in self.most]
        for need in needs:
            tape.assume(do(*need))
        signs = [self.shape.random.choice(("<", "<=")) for _ in knots]
        across = {i: tape.unknown(f"{self.name} slope") for i in others if any(sloping)}
        return _Curve(knots, signs, slopes, constants, across)

    def pieces(self, write: Write) -> Iterator[Piece]:
        zero, found = write(self.tape.zero), []
        for key, curve in self.curves.items():
            members = tuple((i, "==", x) for i, x in enumerate(key) if x is not None)
            last = max(i for i, x in enumerate(key) if x is None)
            ends = [((last, s, write(k)),) for s, k in zip(curve.signs, curve.knots, strict=True)]
            pieces = []
            for test, slope, constant in zip(
                [*ends, ()], curve.slopes, curve.constants, strict=True
            ):
                slopes = ((i, write(s)) for i, s in (curve.others | {last: slope}).items())
                pieces.append(
                    Piece(members + test, write(constant), tuple(s for s in slopes if s[1] != zero))
                )
            found += [*(a for a, b in pairwise(pieces) if a[1:] != b[1:]), pieces[-1]]
        # The last curve serves every other member too.
        shared, count = found[-1].tests, len(found[-1].tests)
        return iter(
            p._replace(tests=p.tests[count:]) if p.tests[:count] == shared else p for p in found
        )
