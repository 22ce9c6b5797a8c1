"""The user's own ways of writing things, found again inside normal forms.

A form is a definition or a part of the statement, with its bound variables open. It takes the
place of some monomials only if its normal form, at the values found, is exactly those.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from copy import deepcopy
from itertools import islice, product
from typing import NamedTuple

from pacsym.kernel.errors import InputError, Rejected, Undecided
from pacsym.kernel.language.sorts import MEMBER, MOMENTS, REAL, TRUTH, Signature
from pacsym.kernel.language.terms import (
    SIGNS,
    App,
    Term,
    Var,
    app,
    binding,
    number,
    parameters,
    subterms,
    variables,
)
from pacsym.kernel.logic import nodes
from pacsym.kernel.logic.nodes import ONE, Node
from pacsym.search.logic.matching import is_open, matches
from pacsym.search.logic.outlines import Reader
from pacsym.search.logic.shapes import cofactor, size

_WHOLES = (
    *MOMENTS,
    "norm",
    "dot",
    "sum",
    "minimum",
    "integral",
    "ind",
    "exp",
    "log",
    "sqrt",
    *SIGNS,
)
_OUTCOME = nodes.symbol("?outcome'")


class Form(NamedTuple):
    term: Term
    node: Node
    has_mean: bool


class Found(NamedTuple):
    """`factor*node` is part of a polynomial, and `node` is the form at these values."""

    term: Term
    values: dict[str, Node]
    node: Node
    factor: Node


def forms_of(names: Signature, terms: Iterable[Term]) -> list[Form]:
    """The largest first, and of two that are alike a defined name first."""
    heads = [_head(name, value) for name, value in names.lets.items()]
    parts = [part for term in terms for part in _parts(term, frozenset())]
    parts += [
        (app("pow", t, number(2)), b) for t, b in parts if isinstance(t, App) and t.op == "norm"
    ]
    scratch, found = deepcopy(names), dict[Node, Form]()
    for term, bound in (*heads, *parts):
        with suppress(InputError, Rejected, Undecided):
            for form in _read(scratch, term, bound):
                found.setdefault(form.node, form)
    return sorted(found.values(), key=lambda form: -size(form.node))


def _read(names: Signature, term: Term, bound: frozenset[str]) -> Iterator[Form]:
    plain, known = names.expand(term), {*names.arguments, *names.sorts} - bound
    free = [name for name in variables(plain) if name not in known]
    if not _has_a_sort(names, plain, free):
        return
    reader = Reader(names, {name: nodes.symbol(f"?{name}") for name in free}, {}, (_OUTCOME,))
    has_mean = any(isinstance(t, App) and t.op in MOMENTS for t in subterms(plain))
    for node in map(reader.value, dict.fromkeys((plain, _without_squared_norms(plain)))):
        is_telling = node.names and node.names >= {f"?{name}" for name in free}
        if is_telling and node.op not in ("at", "holds"):
            yield Form(term, node, has_mean)


def _without_squared_norms(term: Term) -> Term:
    match term:
        case App("pow", (App("norm", (vector,)), exponent)) if exponent == number(2):
            return app("dot", vector, vector)
        case App(op, args):
            return App(op, tuple(map(_without_squared_norms, args)))
    return term


def _head(name: str, value: Term) -> tuple[Term, frozenset[str]]:
    if isinstance(value, App) and value.op == "let":
        return value.args[0], frozenset(parameters(value.args[0]))
    return Var(name), frozenset()


def _parts(term: Term, bound: frozenset[str]) -> Iterator[tuple[Term, frozenset[str]]]:
    if not isinstance(term, App) or term.op == "let":
        return
    is_power = term.op == "pow" and getattr(term.args[0], "op", "") in ("add", "sub")
    if term.op in _WHOLES or is_power:
        yield term, bound
    inner = bound | {bind.variable} if (bind := binding(term)) else bound
    for place, arg in enumerate(term.args):
        yield from _parts(arg, bound if place else inner)


def _has_a_sort(names: Signature, term: Term, free: list[str]) -> bool:
    """A number or a condition, where each open variable is a number or a member."""
    for sorts in islice(product((REAL, MEMBER), repeat=len(free)), 16):
        with suppress(InputError):
            return names.sort(term, dict(zip(free, sorts, strict=True))) in (REAL, TRUTH)
    return False


def _at_values(form: Form, part: Node, target: Node, outcome: Node | None) -> Iterator[Found]:
    """The form at the values that make this part of it the target."""
    known = {_OUTCOME.label: outcome} if outcome else {}
    if _OUTCOME.label in form.node.names and not outcome:
        return
    with suppress(Rejected, Undecided):
        for values in matches(part, target, known):
            own = {name[1:]: x for name, x in values.items() if name != _OUTCOME.label}
            # Under the form's own E, a random value would be read at another outcome.
            is_caught = (
                form.has_mean and outcome and any(outcome.names <= x.names for x in own.values())
            )
            if not is_caught and not is_open(node := nodes.replace(form.node, values)):
                yield Found(form.term, own, node, ONE)


def as_a_whole(forms: Iterable[Form], node: Node, outcome: Node | None) -> Found | None:
    alike = (form for form in forms if form.node.op == node.op and _may_fit(form, node))
    found = (one for form in alike for one in _at_values(form, form.node, node, outcome))
    # With any value for k, `J == k` is every equation.
    plain = (
        one
        for one in found
        if all(len(list(x.terms)) < 3 and size(x) < 6 for x in one.values.values())
    )
    return next((one for one in plain if one.node is node), None)


def within(forms: Iterable[Form], term: Node, outcome: Node | None) -> Found | None:
    """The largest form of which the polynomial holds a multiple."""
    weights = dict(term.terms)
    atoms = list(dict.fromkeys(atom for monomial in weights for atom in monomial.factors))
    for form in (form for form in forms if form.node.kind == nodes.NUMBER and _may_fit(form, term)):
        own = [atom for monomial, _ in form.node.terms for atom in monomial.factors]
        key = max(own, key=lambda atom: (sum(n[0] == "?" for n in atom.names), size(atom)))
        for atom in (atom for atom in atoms if atom.op == key.op and key.label[:1] != "?"):
            for found in _at_values(form, key, atom, outcome):
                if found.node.value is not None:
                    continue
                first, weight = max(found.node.terms, key=lambda pair: size(pair[0]))
                for monomial, there in weights.items():
                    if (rest := cofactor(monomial, first)) is None:
                        continue
                    factor = rest * (there / weight)
                    is_plain = size(found.node) < 4 and abs(there) != abs(weight)
                    pieces = list((factor * found.node).terms)
                    if not is_plain and all(weights.get(m) == c for m, c in pieces):
                        return found._replace(factor=factor)
    return None


def _may_fit(form: Form, node: Node) -> bool:
    return all(name in node.names or name[0] == "?" for name in form.node.names)
