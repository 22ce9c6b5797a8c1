"""Rewriting a goal: equalities, and signs that unfold abs and powers."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial

from pacsym.kernel.normal.factors import factor
from pacsym.kernel.normal.normaliser import Goal
from pacsym.kernel.normal.poly import Atom, Poly
from pacsym.kernel.proof.axioms import axiom
from pacsym.search.prove.forms import atoms, builder, quotient
from pacsym.search.prove.isolate import roots
from pacsym.search.prove.plans import Lemma, Move, Plan, is_evident
from pacsym.search.prove.scene import Scene
from pacsym.search.prove.tactics.substitutions import name_atom

_OPAQUE = ("abs", "pow", "floor", "gamma", "binomial", "sum")


def pinned_variable(goal: Goal, scene: Scene) -> Iterator[Move]:
    """Remove a variable that an equation evidently fixes."""
    # A curve is better off as it is, unless the equation says more about its variable.
    is_curve = len(goal.poly.names) == 1 and not goal.poly.is_linear
    equations = (shape for shape, known in goal.context.table.items() if known.low == known.high)
    if is_curve and all(len(shape.names) > 2 for shape in equations):
        return
    for _, build in solved_equations(goal, scene):
        yield 0, partial(_if_evident, build)


def _if_evident(build: Callable[[], object]) -> Plan | None:
    if not isinstance(plan := build(), Plan):
        return None
    return plan if is_evident(list(plan.leaves())[:1] * (len(plan.premises) > 1)) else None


def solved_equations(goal: Goal, scene: Scene) -> Iterator[Move]:
    context, options = goal.context, []
    for shape, (low, high, _, _) in context.table.items():
        if low is not None and low == high and shape.names & goal.poly.names:
            for name in sorted(shape.names):
                found = roots(context, shape - low, name)
                if len(found) == 1:
                    value = found[0].value
                    loses_integer = name in context.integers and not context.is_integer(value)
                    scale, rest = shape.linear_in(Atom.named(name))
                    buried = name in scale.names | rest.names
                    options.append(
                        (
                            buried,
                            loses_integer,
                            scale.value is None,
                            name not in goal.poly.names,
                            name,
                            value.text,
                            value,
                        )
                    )
    for *_, name, _, value in sorted(dict.fromkeys(options))[:3]:
        yield 1, partial(Plan, goal, "replace", atom=Atom.named(name), term=value)


def simplify(goal: Goal, scene: Scene) -> Iterator[Move]:
    def may_change(atom: Atom) -> bool:
        if atom.kind in ("log", "base") and atom.names:
            factors = factor(atom.args[0])[1]
            return len(factors) > 1 or factors[0][1] != 1 if factors else True
        return atom.kind in _OPAQUE

    for poly in (goal.poly, *(fact for fact, _ in scene.links if fact.names & goal.poly.names)):
        for atom in dict.fromkeys(atom for atom, _, _ in poly.parts if may_change(atom)):
            root = atom.kind == "base" and any(a == atom and part for a, _, part in poly.parts)
            sample = (
                atom.args[0].raised(Fraction(1, 2))
                if root
                else Poly.power(atom, -1 if atom.kind == "base" else 1)
            )
            if builder(goal.context).rebuild(sample, {}) != sample:
                yield 0, partial(Plan, goal, "simplify")
                return


def equality(goal: Goal, scene: Scene) -> Iterator[Move]:
    if goal.sign == "==":
        yield 0, partial(Plan, goal, "both")
    elif goal.sign == "!=":
        if side := scene.cloud.side(goal.poly):
            yield 0, partial(Plan, goal, "have", term=goal.poly * side, sign=">")
        for f, _ in factor(goal.poly)[1]:
            if {1, -1} <= goal.context.signs(f) and 0 in goal.context.signs(f):
                yield 1, partial(Plan, goal, "cases", term=f)
        for name in sorted(goal.poly.names):
            x = Poly.variable(name)
            for gap in (x, *(x - root.value for root in roots(goal.context, goal.poly, name))):
                if {1, -1} <= goal.context.signs(gap):
                    yield 2, partial(Plan, goal, "cases", term=gap)


def _unfold(goal: Goal, scene: Scene, atom: Atom, cost: int) -> Iterator[Move]:
    """Settle the sign on which an abs, a power or a binomial depends."""
    inside = atom.args[0]
    if atom.kind == "binomial":
        n, k = atom.args
        for term in (
            (k, n - k) if goal.context.is_integer(n) and goal.context.knows(n, ">=") else ()
        ):
            if not goal.context.knows(term, ">="):
                yield cost, partial(Plan, goal, "cases", term=term)
                break
    elif atom.kind == "abs":
        if side := scene.cloud.side(inside):
            yield cost, partial(Plan, goal, "have", term=inside * side, sign=">=")
        yield cost + abs(side), partial(Plan, goal, "cases", term=inside)
    elif goal.context.knows(inside, "=="):
        yield cost, partial(Plan, goal, "cases", term=-atom.args[1])
    elif scene.cloud.side(inside) > 0:
        yield cost, partial(Plan, goal, "have", term=inside, sign=">")
        if goal.context.knows(inside, ">="):
            yield cost + 1, partial(Plan, goal, "cases", term=-inside)
        else:
            yield cost + 1, partial(Plan, goal, "have", term=inside, sign=">=")


def signs_in_goal(goal: Goal, scene: Scene) -> Iterator[Move]:
    for atom in atoms(goal.poly, "abs", "pow", "binomial"):
        if moves := list(_unfold(goal, scene, atom, 0)):
            yield from moves
            return


def signs_elsewhere(goal: Goal, scene: Scene) -> Iterator[Move]:
    """Signs that unfold a fact, a power of a base of either sign, a binomial or a logarithm."""
    context = goal.context
    related = [
        fact for fact, _ in scene.links if fact.names & goal.poly.names or not scene.cloud.size
    ]
    for atom in [atom for fact in related for atom in atoms(fact, "abs", "pow")][:1]:
        yield from _unfold(goal, scene, atom, 2)
    wanted = [(atom.args[0], ">") for atom in atoms(goal.poly, "pow")]
    for n, k in (atom.args for atom in atoms(goal.poly, "binomial")):
        wanted += [(k, ">="), (n - k, ">=")]
    for atom, _, fractional in goal.poly.parts:
        if atom.kind == "log" or (atom.kind == "base" and fractional):
            factors = factor(atom.args[0])[1]
            wanted += [(f, ">") for f, _ in factors if len(factors) > 1 or factors[0][1] != 1]
    for term, sign in dict.fromkeys(wanted):
        if not context.knows(term, sign) and not context.knows(term, "<"):
            side = scene.cloud.side(term)
            if side and not context.knows(term * side, sign):
                yield 2, partial(Plan, goal, "have", term=term * side, sign=sign)
            if sign == ">=" or not context.knows(term, "<="):
                yield 3, partial(Plan, goal, "cases", term=term if sign == ">=" else -term)


def lambert(goal: Goal, scene: Scene) -> Iterator[Move]:
    """Rewrite exp(W) and log(W) by the defining equation."""
    for w in atoms(goal.poly, "lambertw"):
        bare, (x, branch) = Poly.power(w, 1), w.args
        name = f"Lambert W, branch {branch}"
        use = partial(Plan, goal, "instance", lemma=Lemma(name, axiom(name)), values={"x": x})
        for atom in atoms(goal.poly, "exp", "log"):
            if atom.kind == "exp" and atom.args[0] == bare and goal.context.knows(bare, "!="):
                value = quotient(goal.context, x, bare)
            elif atom.kind == "log" and atom.args[0] in (bare, -bare):
                value = builder(goal.context).log(x if atom.args[0] == bare else -x) - bare
            else:
                continue
            yield 0, partial(_replaced, use, atom, value)
        if not any(w in atoms(fact, "lambertw") and atoms(fact, "exp") for fact, _ in scene.links):
            yield 3, partial(_abstracted, use, w)


def _replaced(start: partial[Plan], atom: Atom, value: Poly) -> Plan:
    return start().then("replace", atom=atom, term=value)


def _abstracted(start: partial[Plan], atom: Atom) -> Plan:
    return start().expand(-1, lambda goal: name_atom(goal, atom, "w"))
