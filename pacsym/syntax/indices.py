"""Indices across a whole statement: subscripts that are entries, and ranges left unsaid."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence

from pacsym.kernel.errors import InputError
from pacsym.kernel.language.terms import (
    App,
    Bind,
    Formula,
    Term,
    Var,
    app,
    binding,
    number,
    parameters,
    subterms,
    variables,
)
from pacsym.syntax.declared import AnyLine, Declared, mapped, terms_of
from pacsym.syntax.latex.names import ACCENTS, GREEK, LABELS, MARKS

# The domain of `\forall i` or `\sum_i`, until `with_domains` finds it.
OPEN_DOMAIN = App("open_domain")
_DECORATIONS = {*ACCENTS, *MARKS}


def binders(lines: Iterable[Formula | Term]) -> Iterator[Bind]:
    parts = (part for line in lines for term in terms_of(line) for part in subterms(term))
    return filter(None, map(binding, parts))


def split_name(name: str) -> tuple[str, list[str]]:
    """The stem of a name, with its accents and marks, and the parts of its subscript."""
    first, *rest = name.split("_")
    stem = [first, *(part for part in rest if part in _DECORATIONS)]
    return "_".join(stem), [part for part in rest if part not in _DECORATIONS]


def subscripted(lines: Iterable[Formula | Term]) -> list[tuple[str, str]]:
    """Each name whose subscript has the index of a binder around it, with that index."""
    lines = list(lines)
    scopes = [
        (bind.variable, bind.term.args[0]) for bind in binders(lines) if bind.kind != "integral"
    ]
    for term in (terms_of(line)[0] for line in lines):
        if isinstance(term, App) and term.op == "let":
            scopes += [(name, term.args[1]) for name in parameters(term.args[0])]
    return [
        (name, index)
        for index, body in scopes
        for name in variables(body)
        if name != index and any(index in _letters(part) for part in split_name(name)[1])
    ]


def _letters(part: str) -> list[str]:
    """The names in one part of a subscript: `ij` has two, `tp1` is t + 1, and `max` has none."""
    is_word = part.lower() in LABELS or part in GREEK or (len(part) > 3 and part.isalpha())
    if is_word or (len(part) == 3 and part.isalpha() and not set(part) <= set("hijklmnst")):
        return [part]
    return [part, *part]


def with_entries(line: AnyLine, declared: Declared) -> AnyLine:
    """The line with `a[1]` for `a_1`, and so on, where `a` is a family."""

    def convert(term: Term, bound: frozenset[str]) -> Term:
        if isinstance(term, Var):
            return term if term.name in bound | declared.names else _entry(term, declared)
        if not isinstance(term, App):
            return term
        if bind := binding(term):
            body, index, *domain = term.args
            ends = (convert(end, bound) for end in domain)
            return app(term.op, convert(body, bound | {bind.variable}), index, *ends)
        if term.op == "let":
            bound |= set(parameters(term.args[0]))
        kept = term.op in ("entry", "call")
        return app(term.op, *term.args[:kept], *(convert(arg, bound) for arg in term.args[kept:]))

    return mapped(line, lambda term: convert(term, frozenset()))


def _entry(variable: Var, declared: Declared) -> Term:
    stem, parts = split_name(variable.name)
    if stem not in declared.families or not parts:
        return variable
    if len(parts) == 1 and parts[0] not in declared.counters | set(GREEK) and len(parts[0]) > 1:
        if not parts[0].isdigit() and len(_letters(parts[0])) == 1:
            return variable  # A word, as in a_max.
        if set(parts[0]) <= declared.counters:
            parts = list(parts[0])
    indices: list[Term] = []
    sign = ""
    for part in parts:
        if part in ("plus", "minus") and indices and not sign:
            sign = "add" if part == "plus" else "sub"
            continue
        is_name = part in declared.counters or part in GREEK or re.fullmatch("[A-Za-df-z]", part)
        if not is_name and not (part.isdigit() and len(part) < 10):
            sign = "unreadable"
            break
        index = Var(part) if is_name else number(int(part))
        indices.append(app(sign, indices.pop(), index) if sign else index)
        sign = ""
    if sign:
        raise InputError(
            f"{variable.name} may be an entry of the family {stem}: write it as {stem}[...], "
            "or give it a name without a subscript"
        )
    return app("entry", Var(stem), *indices)


def with_domains(line: AnyLine, others: Sequence[Formula | Term], declared: Declared) -> AnyLine:
    r"""Give `\forall i` the one domain that i has elsewhere. With none, `\forall x` is real."""
    if all(bind.domain != OPEN_DOMAIN for bind in binders([line])):
        return line
    known = [
        b for b in binders([line, *others]) if b.domain != OPEN_DOMAIN and b.kind != "integral"
    ]

    def convert(term: Term) -> Term:
        if not isinstance(term, App):
            return term
        term = App(term.op, tuple(map(convert, term.args)))
        if (bind := binding(term)) is None or bind.domain != OPEN_DOMAIN:
            return term
        name = bind.variable
        domains = {other.domain for other in known if other.variable == name}
        is_index = name in declared.counters or name in tuple("hijklmn")
        if not domains and not is_index and bind.kind in ("all", "any", "sup"):
            domains = {app("Reals")}
        if len(domains) != 1 or {b.variable for b in known} & set(variables(*domains)):
            raise InputError(
                f"it is unclear what {name} ranges over: write both ends, as in "
                rf"1 \le {name} \le n, or a set, as in {name} \in H"
            )
        return bind._replace(domain=domains.pop()).term

    return mapped(line, convert)


def refuse_loose_index(
    claims: Sequence[Formula | Term], given: Sequence[Formula], families: frozenset[str]
) -> None:
    """A given `x_i >= 0` beside a sum over i is meant of every i, and would be read of one."""
    used = variables(*(term for claim in claims for term in terms_of(claim)))
    bound = {bind.variable for bind in binders(claims)}.difference(used)
    for term in (term for formula in given for term in formula.terms):
        free = bound.intersection(variables(term))
        for part in subterms(term):
            match part:
                case App("entry", (Var(name), *indices)) if name in families:
                    for index in sorted(free.intersection(variables(*indices))):
                        raise InputError(
                            f"a given about {name}_{index} does not say for which {index}: write "
                            rf"all(... for {index} in 1..n), or end it with \forall {index}"
                        )
