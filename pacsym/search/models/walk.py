"""A local search on a tape: change one unknown, solve for others until the givens hold again."""

from __future__ import annotations

import math
import random
from collections.abc import Iterator, Sequence
from functools import cache

from pacsym.kernel.language.terms import SIGNS
from pacsym.search.models.floats import INF, TIE
from pacsym.search.models.newton import solve_together
from pacsym.search.models.tape import Instruction, Node, Tape, Unknown

State = list[float]

_POOLS = (
    (0, 1, 1, -1, 2, 1 / 2),
    (0, 1, -1, 2, -2, 3, 1 / 2, -1 / 2, 1 / 4, 3 / 4),
    (1, -3, 4, 5, 1 / 3, 2 / 3, 3 / 2, -3 / 2, 1 / 5, 4 / 5, 3 / 5, 1 / 10, 9 / 10, 10),
    (0, -10, 7, 20, 100, -100, 1 / 20, 1 / 100, 99 / 100, -1 / 10, 11 / 10, 1000, 1 / 1000),
)
_SHARES = (1 / 2, 1 / 2, 1 / 4, 3 / 4, 1 / 10, 9 / 10, 1 / 3, 1 / 100, 99 / 100)
_WEIGHTS = (1, 1, 2, 3, 1, 4, 9, 1, 19, 99)
_RISKY = ("div", "log", "log2", "sqrt", "pow")
# A tie is as near to false as can be, but mostly leads nowhere.
_SCORE_OF_A_TIE = 0.03
_STEPS_PER_CALL = 15
_MOST_EQUATIONS = 12
_CONTINUOUS = ("real", "weight")


class Walk:
    def __init__(self, tape: Tape, rng: random.Random, numerals: list[float]) -> None:
        self.tape, self.random, self.numerals = tape, rng, numerals
        self.spend, self.heat = tape.budget.spend, 0
        self.cone, self.program = cache(self._cone), cache(self._program)
        self.inside, self.comparisons = cache(self._inside), cache(self._comparisons)
        # How hard it is to move an unknown without breaking a given.
        self.load = {unknown.node: 1.0 for unknown in tape.unknowns}
        for given in tape.givens:
            for unknown in self.inside(given):
                self.load[unknown.node] += 3 if tape.nodes[given][0] in ("==", "or") else 1
        self.best, self.best_state = INF, State()
        self.equations = [given for given in tape.givens if _is_equation(*tape.nodes[given])]

    def _inside(self, node: Node) -> list[Unknown]:
        mask = self.tape.masks[node]
        self.spend(len(self.tape.unknowns))
        return [unknown for k, unknown in enumerate(self.tape.unknowns) if mask >> k & 1]

    def _cone(self, node: Node) -> set[Node]:
        cone, pending = set(), [node]
        while pending:
            op, a, b = self.tape.nodes[node := pending.pop()]
            if node not in cone and self.tape.masks[node] and op != "unknown":
                cone.add(node)
                pending += (a, b)
        self.spend(5 * len(cone))
        return cone

    def _program(self, unknown: Node, goal: Node | None = None) -> list[Instruction]:
        """What must be computed anew when an unknown moves: all of it, or what bears on a goal."""
        if goal is not None:
            cone = self.cone(goal)
            return [step for step in self.program(unknown) if step[0] in cone]
        masks, bit = self.tape.masks, self.tape.masks[unknown]
        self.spend(len(self.tape.program) / 2)
        return [step for step in self.tape.program if masks[step[0]] & bit]

    def _comparisons(self, node: Node) -> list[Node]:
        return sorted(n for n in self.cone(node) if n != node and self.tape.nodes[n][0] in SIGNS)

    def run(self, state: State, program: list[Instruction]) -> None:
        self.spend(len(program) + _STEPS_PER_CALL)
        for node, function, a, b in program:
            state[node] = function(state[a], state[b])

    def move(self, state: State, unknown: Unknown, value: float) -> None:
        state[unknown.node] = value
        self.run(state, self.program(unknown.node))

    def broken(self, state: State) -> list[Node]:
        return [given for given in self.tape.givens if not state[given] > 0]

    def draw(self, unknown: Unknown) -> float:
        rng, low, high = self.random, unknown.low, unknown.high
        self.spend(_STEPS_PER_CALL)
        if unknown.kind == "truth":
            return rng.choice((1.0, -1.0))
        if unknown.kind == "weight":
            return (
                0.0
                if low == 0 and rng.random() < 0.25
                else float(rng.choice(_WEIGHTS[: 4 + 2 * self.heat]))
            )
        chance = rng.random()
        if chance < 0.3 + 0.2 * min(len(unknown.landmarks), 2) and unknown.landmarks:
            x = rng.choice(unknown.landmarks)
        elif chance > 0.93 and self.numerals:
            x = rng.choice(self.numerals)
        else:
            x = rng.choice(_POOLS[rng.randint(0, self.heat)])
        if not low <= x <= high:
            low, high = round(low, 8), round(high, 8)
            if high - low < INF:
                x = low + (high - low) * rng.choice(_SHARES[: 3 + 2 * self.heat])
            else:
                x = low + (abs(x) or 1) if low > -INF else high - (abs(x) or 1)
        return float(math.ceil(x) if unknown.kind == "integer" else x)

    def start(self, fixed: dict[Node, float] | None = None) -> State:
        """Half the time symmetric: equal weights, and the same values throughout a family."""
        state, rng = list(self.tape.values), self.random
        alike: dict[tuple[str, int | None], float] = {}
        symmetric, pattern = rng.random() < 0.5, rng.choice(((1, -1, 0), (1, 0, 2)))
        axes = rng.random() < (0.25 if len(self.tape.unknowns) < 20 else 0.5)
        for unknown in self.tape.unknowns:
            x, slot = self.draw(unknown), unknown.slot
            if symmetric and unknown.kind == "weight":
                x = 1.0
            elif unknown.on_axis is not None and axes:
                x = float(unknown.on_axis)
            elif symmetric and slot is not None:
                marks: Sequence[float] = (
                    unknown.landmarks if len(unknown.landmarks) > 1 else pattern
                )
                marks = (1, -1) if unknown.kind == "truth" else marks
                x = alike.setdefault(
                    (unknown.name, slot), float(marks[slot]) if slot < len(marks) else x
                )
                x = self.draw(unknown) if unknown.kind == "truth" and rng.random() < 0.5 else x
            elif symmetric and self.heat % 2:
                x = alike.setdefault((unknown.name, slot), x)
            state[unknown.node] = (fixed or {}).get(unknown.node, x)
        self.run(state, self.tape.program)
        return state

    def settle(self, state: State, locked: set[Node], patience: int = 4) -> State | None:
        """A state nearby in which every given holds. Locked unknowns move only as a last resort."""
        broken = self.broken(state)
        is_system = 1 < len(self.equations) <= _MOST_EQUATIONS and set(broken) & set(self.equations)
        if is_system and self.random.random() < 0.4 and (solved := self.together(state, locked)):
            state, broken = solved, self.broken(solved)
        for _ in range(2 * len(broken) + patience):
            if not broken:
                return state
            best: tuple[int, State, Node, list[Node]] | None = None
            given = broken[0] if self.random.random() < 0.7 else self.random.choice(broken)
            for unknown, value in self.mends(state, given, True, locked):
                self.move(tried := state.copy(), unknown, value)
                left = self.broken(tried)
                if best is None or len(left) < best[0]:
                    best = len(left), tried, unknown.node, left
                if len(left) < len(broken):
                    break
            if best is not None:
                _, state, moved, broken = best
                locked = locked | {moved}
        return None if broken else state

    def together(self, state: State, locked: set[Node]) -> State | None:
        """A state in which all the equations hold."""
        sides = [self.tape.nodes[equation][1:] for equation in self.equations]
        real = {u.node: u for e in self.equations for u in self.inside(e) if u.kind in _CONTINUOUS}
        # Moments are linear in the weights, whatever they are in the values.
        favoured = self.random.choice(_CONTINUOUS)
        rank = {
            n: self.random.random() + (u.kind != favoured) + 9 * (n in locked)
            for n, u in real.items()
        }
        scratch = state.copy()

        def gaps(values: dict[Node, float]) -> list[float]:
            for node, unknown in real.items():
                if scratch[node] != (x := values.get(node, state[node])):
                    self.move(scratch, unknown, x)
            self.spend(3 * _STEPS_PER_CALL + 10 * len(sides))
            return [scratch[a] - scratch[b] for a, b in sides]

        moved = solve_together(
            gaps, {n: state[n] for n in real}, sorted(real, key=rank.__getitem__)
        )
        if moved is None:
            return None
        moved = {node: _snapped(x) for node, x in moved.items()}
        gaps(moved)
        return scratch if all(real[n].low <= x <= real[n].high for n, x in moved.items()) else None

    def mends(
        self, state: State, node: Node, truth: bool, locked: set[Node]
    ) -> Iterator[tuple[Unknown, float]]:
        """A few moves, each of which may give a condition the truth that is asked for."""
        rng, nodes = self.random, self.tape.nodes
        self.spend(2 * _STEPS_PER_CALL)
        while (op := nodes[node][0]) in ("and", "or", "not", "implies"):
            _, a, b = nodes[node]
            sides = [(a, truth != (op in ("not", "implies")))] + [(b, truth)] * (op != "not")
            wrong = [
                (n, t)
                for n, t in sides
                if self.tape.masks[n] and not (state[n] > 0 if t else state[n] < 0)
            ]
            if not wrong:
                return
            # The side that is nearer to its goal is taken more often.
            node, truth = min(wrong, key=lambda side: (abs(state[side[0]]) + 0.3) * rng.random())
        if unknown := self.tape.unknown_at(node):
            yield unknown, 1.0 if truth else -1.0
            return
        order = sorted(
            self.inside(node),
            key=lambda u: self.load[u.node] * rng.random() + 99 * (u.node in locked),
        )
        self.spend(3 * len(order))
        found, inner = 0, self.comparisons(node)
        for unknown in order[:6] if op in SIGNS and not (inner and rng.random() < 0.3) else ():
            if (value := self.solve(state, unknown, node, truth)) is not None:
                yield unknown, value
                if (found := found + 1) == 3:
                    return
        for _ in range(0 if found or not order else 3):
            unknown = order[int(len(order) * rng.random() ** 2)]
            if inner and rng.random() < 0.7:
                comparison = rng.choice(inner)
                unknown = rng.choice(self.inside(comparison))
                if (
                    value := self.solve(state, unknown, comparison, state[comparison] < 0)
                ) is not None:
                    yield unknown, value
                    continue
            yield unknown, -state[unknown.node] if unknown.kind == "truth" else self.draw(unknown)

    def solve(
        self, state: State, unknown: Unknown, comparison: Node, truth: bool | None
    ) -> float | None:
        """A value that gives a comparison this truth; for None, that makes its sides equal."""
        if unknown.kind == "truth":
            return None
        _, left, right = self.tape.nodes[comparison]
        root = self.root(state, unknown, comparison, left, right)
        if root is None or (truth is None and unknown.kind != "integer"):
            return root if root is not None and unknown.low <= root <= unknown.high else None
        if unknown.kind == "integer":
            near = round(root)
            options = [float(near + k) for k in (0, 1, -1)]
        else:
            step = self.random.choice((1, 1 / 2, abs(root) / 2 or 1, abs(root) / 10 or 1 / 10))
            options = [
                root,
                root + step,
                root - step,
                (root + unknown.low) / 2,
                (root + unknown.high) / 2,
            ]
            if self.random.random() < 0.2:
                options.append(options.pop(0))
        scratch, program = state.copy(), self.program(unknown.node, comparison)
        for x in options:
            if unknown.low <= x <= unknown.high and abs(x) < self.tape.reach:
                scratch[unknown.node] = x
                self.run(scratch, program)
                if truth is None or (scratch[comparison] > 0 if truth else scratch[comparison] < 0):
                    return x
        return None

    def root(
        self, state: State, unknown: Unknown, goal: Node, left: Node, right: Node
    ) -> float | None:
        """By secants, then by the ratio of linear terms through the last three points."""
        scratch, program, rng = state.copy(), self.program(unknown.node, goal), self.random
        self.spend(2 * _STEPS_PER_CALL + len(state) / 20)
        x = state[unknown.node]
        points = [(x, state[left] - state[right])]
        if not abs(points[0][1]) < INF:
            points.clear()
        step = (abs(x) / 2 or 0.5) * rng.choice((1, -1))
        x = self.draw(unknown) if not points or rng.random() < 0.2 else x + step
        for _ in range(10):
            scratch[unknown.node] = x
            self.run(scratch, program)
            self.spend(_STEPS_PER_CALL)
            gap = scratch[left] - scratch[right]
            if abs(gap) <= 1e-14 * (abs(scratch[left]) + abs(scratch[right])) + 1e-15 < INF:
                return _snapped(x)
            if not abs(gap) < INF:
                x = (x + points[-1][0]) / 2 if points else self.draw(unknown)
                continue
            if points and gap == points[-1][1]:
                if x == points[-1][0] or len(points) > 1 or rng.random() < 0.5:
                    return None
                x = self.draw(unknown)
                continue
            points.append((x, gap))
            x = _next_guess(points) if len(points) > 1 else x + step
            if not abs(x) < 1e12:
                return None
        return None

    def mutate(self, state: State) -> tuple[Unknown, float] | None:
        rng, tape = self.random, self.tape
        near = self.inside(tape.claim)
        unknown = rng.choice(near if near and rng.random() < 0.7 else tape.unknowns)
        x, chance = state[unknown.node], rng.random()
        if unknown.kind == "truth" and chance < 0.8:
            return unknown, -x
        if chance < 0.25:
            return next(self.mends(state, tape.claim, False, set()), None)
        if chance < 0.4 and tape.givens:
            given = rng.choice(tape.givens)
            if tape.nodes[given][0] in SIGNS and state[given] != TIE:
                unknown = rng.choice(self.inside(given))
                value = self.solve(
                    state, unknown, given, None if tape.nodes[given][0][1:] else True
                )
                return None if value is None else (unknown, value)
        if chance < 0.43:
            risky = [n for n in self.cone(tape.claim) if tape.nodes[n][0] in _RISKY]
            self.spend(len(self.cone(tape.claim)) / 2)
            if risky:
                node = rng.choice(risky)
                op, first, second = tape.nodes[node]
                argument = second if op == "div" else first
                if inside := self.inside(argument):
                    unknown = rng.choice(inside)
                    value = self.root(state, unknown, argument, argument, tape.zero)
                    return (unknown, value) if value is not None and unknown.allows(value) else None
        if chance < 0.65 or unknown.kind == "truth":
            return unknown, self.draw(unknown)
        if chance < 0.72:
            other = rng.choice(tape.unknowns)
            x = state[other.node] * rng.choice((1, 1, -1)) if other.kind == unknown.kind else -x
        elif unknown.kind == "integer":
            x = rng.choice((x + 1, x - 1, 2 * x, x // 2, 10 * x))
        elif chance < 0.9:
            x *= rng.choice((2, 1 / 2, 2, 1 / 2, 5 / 4, 4 / 5, 4, 1 / 4, 11 / 10, 9 / 10))
        else:
            end = round(rng.choice((unknown.low, unknown.high)), 8)
            x = (
                (x + end) / 2
                if abs(end) < INF
                else x + rng.choice((1, -1, 1 / 2, -1 / 2, 1 / 10, -1 / 10))
            )
        return (
            (unknown, x)
            if unknown.low <= x <= unknown.high and (not x or 1e-6 < abs(x) < tape.reach)
            else None
        )

    def score(self, state: State) -> float:
        margin = state[self.tape.claim]
        return 2.0 if margin != margin else _SCORE_OF_A_TIE if 0 < margin < 1e-7 else margin

    def states(self, moves: int) -> Iterator[State]:
        """From a fresh start: states in which the givens hold and the claim seems not to."""
        state = self.settle(self.start(), set(), patience=8)
        if state is None:
            return
        score, idle = self.score(state), 0
        tried: State | None = state
        while idle < moves:
            if tried is not None:
                if not tried[self.tape.claim] > 0:
                    yield tried
                new = self.score(tried)
                idle = 0 if new < score - 0.1 * abs(score) and new > 1e-4 else idle
                if new <= score or self.random.random() < 0.03:
                    state, score = tried, new
                if new < self.best:
                    self.best, self.best_state = new, tried
            if not self.tape.unknowns:
                return
            idle, tried = idle + 1, None
            self.spend(2 * _STEPS_PER_CALL + len(state) / 20 + len(self.tape.givens))
            if (change := self.mutate(state)) and change[1] != state[change[0].node]:
                self.move(tried := state.copy(), *change)
                tried = self.settle(tried, {change[0].node}, patience=2)


def _is_equation(op: str, a: Node, b: Node) -> bool:
    return op == "==" and a != b


def _snapped(x: float) -> float:
    simple = round(x * 720720) / 720720
    return simple if abs(simple - x) < 1e-11 * (1 + abs(x)) else x


def _next_guess(points: list[tuple[float, float]]) -> float:
    (x1, g1), (x2, g2) = points[-2:]
    slope = (g2 - g1) / (x2 - x1) if x2 != x1 else INF
    if len(points) > 2:
        x0, g0 = points[-3]
        if x0 != x2 and g0 != g1:
            slope = (slope * g0 - (g2 - g0) / (x2 - x0) * g1) / (g0 - g1) or slope
    return x2 - g2 / slope if slope else INF
