"""Proofs that no point does better than a choice."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from pacsym.algebra.arithmetic import ZERO, replaced, tidy
from pacsym.algebra.calculus import derivative, unfold
from pacsym.algebra.equations import roots
from pacsym.algebra.letters import fresh
from pacsym.algebra.parts import Stuck
from pacsym.algebra.relations import negation, substituted
from pacsym.algebra.simplify import simplify
from pacsym.kernel.language.terms import App, Relation, Term, Var, substitute, subterms, variables
from pacsym.search.arguments import LOOK
from pacsym.search.general import in_general
from pacsym.search.ranges import Range
from pacsym.search.setting import Proof, Setting


def prove_bound(term: Term, sign: str, value: Term, choice: Term, span: Range) -> Proof | None:
    return _bound(Relation(term, sign, value), choice, span.x, span.setting)


def _bound(claim: Relation, choice: Term, x: Var, setting: Setting) -> Proof | None:
    if not setting.survey.points:
        return setting.prove(claim)
    if part := _switch(choice):
        return _by_cases(claim, choice, part, x, setting) or setting.prove(claim)
    return (
        setting.prove(claim, effort=LOOK / 2)
        or _from_stationarity(claim, choice, x, setting)
        or in_general(claim, x, setting)
        or setting.prove(claim, effort=3 * LOOK)
    )


def regimes(term: Term, value: Term, choice: Term, x: Var, setting: Setting) -> list[Proof]:
    """The plainer form that the value takes in each case of a choice with a `min` or `max`."""
    found: list[Proof] = []
    part = _switch(choice)
    for inner, plain, form in _sides(term, choice, part, x, setting) if part else ():
        if _switch(plain):
            found += regimes(term, value, plain, x, inner)
        elif inner.survey.points and (equal := inner.prove(Relation(value, "==", form))):
            found.append(equal)
    return found


def _switch(choice: Term) -> App | None:
    found = (p for p in subterms(choice) if isinstance(p, App) and p.op in ("min", "max"))
    return next(found, None)


def _condition(part: App) -> tuple[Relation, Term, Term]:
    first, *others = part.args
    second = others[0] if len(others) == 1 else App(part.op, tuple(others))
    return Relation(first, ">=" if part.op == "max" else "<=", second), first, second


def _sides(
    term: Term, choice: Term, part: App, x: Var, setting: Setting
) -> Iterator[tuple[Setting, Term, Term]]:
    """For each side of a maximum or a minimum: the givens, the choice and the value there."""
    condition, first, second = _condition(part)
    for fact, taken in ((condition, first), (negation(condition), second)):
        inner, plain = setting.adding(fact), replaced(choice, part, taken)
        yield inner, plain, simplify(substitute(term, {x.name: plain}), inner.survey)


def _by_cases(claim: Relation, choice: Term, part: App, x: Var, setting: Setting) -> Proof | None:
    sides = []
    for inner, plain, value in _sides(claim.left, choice, part, x, setting):
        equal = inner.prove(Relation(claim.right, "==", value))
        bound = equal and _bound(Relation(claim.left, claim.sign, value), plain, x, inner)
        if not (equal and bound):
            return None
        sides.append([equal, bound])
    return setting.by_cases(claim, _condition(part)[0], *sides)


def _from_stationarity(claim: Relation, choice: Term, x: Var, setting: Setting) -> Proof | None:
    """Call the choice u, and write a parameter by u. The general claim then has no roots in it."""
    term, survey = claim.left, setting.survey
    u = fresh("u", term, *map(Var, setting.names))
    with suppress(Stuck):
        slope = derivative(tidy(unfold(term)), x)
        for name in sorted(set(variables(slope)) - {x.name} - set(setting.integers)):
            for solved in roots(slope, Var(name), survey)[:1]:
                if not survey.same(Var(name), substitute(solved, {x.name: choice})):
                    continue
                solved = substitute(simplify(solved, survey), {x.name: u})
                there = substitute(term, {name: solved})
                own = [r for r in setting.relations if name not in variables(r.left, r.right)]
                on_u = [
                    substituted(r, {x.name: u}) for r in own if x.name in variables(r.left, r.right)
                ]
                general = Setting((), (), (x.name, u.name, *variables(there))).adding(*own, *on_u)
                if side := survey.sign(Var(name)):
                    general = general.adding(Relation(solved, ">" if side > 0 else "<", ZERO))
                least = substitute(there, {x.name: u})
                if not general.survey.holds(wanted := Relation(there, claim.sign, least)):
                    continue
                if (lemma := general.prove(wanted)) is None:
                    continue
                named = general.adding(Relation(Var(name), "==", solved))
                tied = named.prove(
                    Relation(term, claim.sign, substitute(term, {x.name: u})), [lemma]
                )
                equal = setting.prove(
                    Relation(substitute(term, {x.name: choice}), "==", claim.right)
                )
                if tied and equal:
                    return setting.prove(claim, [tied.at(**{u.name: choice}), equal])
    return None
