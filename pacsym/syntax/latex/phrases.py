"""LaTeX for conditions, domains and declarations. The printer passes in its writer of terms."""

from __future__ import annotations

from collections.abc import Callable

from pacsym.kernel.language.parser import DECLARATIONS
from pacsym.kernel.language.terms import (
    INFINITY,
    App,
    Bind,
    Term,
    Var,
    app,
    binding,
    subterms,
    variables,
)
from pacsym.syntax.indices import OPEN_DOMAIN

Write = Callable[[Term], str]

LATEX_SIGNS = {"<": "<", "<=": r"\le", "==": "=", "!=": r"\ne", ">=": r"\ge", ">": ">"}
_CONNECTIVES = {"and": (r" \cap ", r" \text{ and } "), "or": (r" \cup ", r" \text{ or } ")}
_QUANTIFIERS = {"all": (r"\bigcap", r"\forall"), "any": (r"\bigcup", r"\exists")}
# What follows one name, and what follows several.
_NOUNS = {
    "event": ("an event", "events"),
    "vector": ("a vector", "vectors"),
    "function": ("a function", "functions"),
    "finite": ("a finite set", "finite sets"),
    "nonempty": ("a nonempty finite set", "nonempty finite sets"),
}
_PROPERTIES = {"integer": "an integer", "defined": "defined", "bounded": "bounded"}
PHRASES = frozenset(
    {*LATEX_SIGNS, *_CONNECTIVES, *_QUANTIFIERS, *DECLARATIONS, *_PROPERTIES, "not", "in", "set"}
    | {"range", "interval", "Reals", "subsets"}
)


def phrase(term: App, write: Write) -> str:
    if bind := binding(term):
        if bind.kind == "set":
            return rf"\{{{_clause(bind, write, ' : ')}\}}"
        operator, quantifier = _QUANTIFIERS[bind.kind]
        if _is_event(term):
            return f"{operator}{limits(bind, write)} {_part(bind.body, write)}"
        return rf"{quantifier} {_clause(bind, write, ', ')} : {write(bind.body)}"
    match term.op, term.args:
        case op, (left, right) if op in LATEX_SIGNS:
            return f"{write(left)} {LATEX_SIGNS[op]} {write(right)}"
        case "and" | "or" as op, parts:
            return _joined(op, parts, _CONNECTIVES[op][not _is_event(term)], write)
        case "not", (App("in", (member, domain)),):
            return rf"{write(member)} \notin {write(domain)}"
        case "not", (inner,):
            if _is_event(inner):
                return f"{write(inner)}^{{c}}" if _is_name(inner) else f"({write(inner)})^{{c}}"
            return rf"\lnot ({write(inner)})"
        case "in", (member, domain):
            return _membership(write(member), domain, write)
        case "Reals", _:
            return r"\mathbb{R}"
        case "interval", (low, high):
            opening, closing = "(" if _is_endless(low) else "[", ")" if _is_endless(high) else "]"
            return f"{opening}{write(low)}, {write(high)}{closing}"
        case "range", (low, high):
            if _is_endless(low) and _is_endless(high):
                return r"\mathbb{Z}"
            first, last = ([] if _is_endless(end) else [write(end)] for end in (low, high))
            return r"\{" + ", ".join([*first, r"\dots", *last]) + r"\}"
        case "subsets", (inner,):
            return f"2^{{{write(inner)}}}"
        case op, (inner,) if op in _PROPERTIES:
            return rf"{write(inner)} \text{{ is {_PROPERTIES[op]}}}"
    return _declaration(term.op, [write(arg) for arg in term.args])


def limits(bind: Bind, write: Write) -> str:
    """The scripts of a big operator."""
    name = write(Var(bind.variable))
    match bind.domain:
        case App("range", (low, high)) if bind.kind in ("sum", "prod", "integral", "all", "any"):
            below = write(low) if bind.kind == "integral" else f"{name}={write(low)}"
            if bind.filter is not None:
                below = rf"\substack{{{below} \\ {write(bind.filter)}}}"
            return f"_{{{below}}}^{{{write(high)}}}"
    return f"_{{{_clause(bind, write, ' : ')}}}"


def _clause(bind: Bind, write: Write, before_filter: str) -> str:
    name = write(Var(bind.variable))
    match bind.domain, bind.filter:
        case App("Reals"), App(">" | ">=" | "<" | "<=", (Var(bind.variable), _)) as bound if not (
            _counts(bind)
        ):
            return write(bound)
        case App("range", (low, high)), _ if _counts(bind) and not _is_endless(low):
            head = rf"{write(low)} \le {name} \le {write(high)}"
            head = rf"{name} \ge {write(low)}" if _is_endless(high) else head
            is_unclear = bind.kind == "set" or (_is_endless(high) and bind.variable == "k")
            if is_unclear or any(_is_fraction(end) for end in (low, high)):
                head = _membership(name, bind.domain, write)
        case domain, _:
            head = name if domain == OPEN_DOMAIN else _membership(name, domain, write)
    return head if bind.filter is None else head + before_filter + _part(bind.filter, write)


def _membership(member: str, domain: Term, write: Write) -> str:
    if isinstance(domain, App) and domain.op == "subsets":
        return rf"{member} \subseteq {write(domain.args[0])}"
    return rf"{member} \in {write(domain)}"


def _counts(bind: Bind) -> bool:
    """Whether a reader takes the variable for an integer when it stands between two bounds."""
    entries = (t for t in subterms(bind.body) if isinstance(t, App) and t.op == "entry")
    return bind.variable in (*"ijkmn", *variables(*(i for t in entries for i in t.args[1:])))


def _is_fraction(end: Term) -> bool:
    return isinstance(end, App) and end.op not in ("add", "sub", "mul", "neg", "oo")


def _is_endless(end: Term) -> bool:
    return end in (INFINITY, app("neg", INFINITY))


def _is_name(term: Term) -> bool:
    return isinstance(term, Var) or (isinstance(term, App) and term.op == "entry")


def _is_event(term: Term) -> bool:
    """Whether it is built from named events alone, and so is written with the signs of sets."""
    if bind := binding(term):
        return _is_event(bind.body)
    is_joined = isinstance(term, App) and term.op in ("and", "or", "not")
    return all(map(_is_event, term.args)) if isinstance(term, App) and is_joined else _is_name(term)


def _part(term: Term, write: Write) -> str:
    is_loose = isinstance(term, App) and term.op in (*_CONNECTIVES, *_QUANTIFIERS)
    return f"({write(term)})" if is_loose else write(term)


def _joined(op: str, parts: tuple[Term, ...], sign: str, write: Write) -> str:
    """Relations that share a middle term are written as a chain."""
    text, last = "", None
    for part in parts:
        sides = part.args if isinstance(part, App) and part.op in LATEX_SIGNS else None
        if isinstance(part, App) and op == "and" and sides and sides[0] == last:
            text += f" {LATEX_SIGNS[part.op]} {write(sides[1])}"
        else:
            text += (sign if text else "") + _part(part, write)
        last = sides[1] if sides else None
    return text


def _declaration(word: str, args: list[str]) -> str:
    match word, args:
        case "let", [head, body]:
            return f"{head} := {body}"
        case "tends", [variable, limit]:
            return rf"{variable} \to {limit}"
        case "lipschitz", [function, constant]:
            return rf"{function} \text{{ Lipschitz with constant }} {constant}"
        case "iid", [family, model]:
            return rf"\text{{the }} {{{family}}}_{{i}} \text{{ independent copies of }} {model}"
        case "independent", [family]:
            return rf"\text{{the }} {{{family}}}_{{i}} \text{{ independent}}"
    return rf"{', '.join(args)} \text{{ {_NOUNS.get(word, (word, word))[len(args) > 1]}}}"
