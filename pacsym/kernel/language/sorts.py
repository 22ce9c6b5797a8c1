"""What the names of a statement stand for, and whether each term is put together sensibly."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from graphlib import CycleError, TopologicalSorter
from itertools import islice

from pacsym.kernel import limits
from pacsym.kernel.errors import InputError
from pacsym.kernel.language.parser import CONDITIONS, DECLARATIONS, SHAPES, check_height
from pacsym.kernel.language.terms import (
    INFINITY,
    SIGNS,
    App,
    Bind,
    Num,
    Statement,
    Term,
    Var,
    app,
    binding,
    number,
    operands,
    parameters,
    substitute,
    subterms,
    variables,
)

REAL, MEMBER, VECTOR, TRUTH, SET = "number", "member", "vector", "condition", "set of "
MOMENTS = ("E", "Var", "Cov", "Pr")
_DECLARED = {"random": REAL, "event": TRUTH, "vector": VECTOR, "function": REAL}
_DECLARED |= dict.fromkeys(("finite", "nonempty"), SET + MEMBER) | dict.fromkeys(SHAPES, REAL)
# The sorts of the arguments and of the result. Whatever is not listed is about numbers alone.
_TYPES = {
    **dict.fromkeys(("and", "or", "not"), (TRUTH, TRUTH)),
    **dict.fromkeys(("ind", "Pr"), (TRUTH, REAL)),
    **dict.fromkeys(("dot", "norm"), (VECTOR, REAL)),
    **dict.fromkeys(("integer", "bounded"), (REAL, TRUTH)),
}
_ADVICE = {
    (REAL, VECTOR): "use dot(u, v) or norm(u)",
    (REAL, TRUTH): "use Pr[...] or ind(...)",
    (REAL, MEMBER): "a member can be an index, or be compared with == and !=",
    (REAL, SET + MEMBER): "its size is card(...)",
    (VECTOR, REAL): "declare a vector with the given 'vector u'",
    (TRUTH, REAL): "compare it with something, or declare an event with the given 'event A'",
}


class SortError(InputError):
    """`term` is the part at fault."""

    def __init__(self, problem: str, term: Term | None = None) -> None:
        super().__init__(problem)
        self.term = term


def is_infinite(end: Term) -> bool:
    return end in (INFINITY, app("neg", INFINITY))


@dataclass
class Signature:
    """A statement's names, and its claim and givens with every `let` written out."""

    sorts: dict[str, str] = field(default_factory=dict)
    # Random variables and events.
    random: set[str] = field(default_factory=set)
    functions: set[str] = field(default_factory=set)
    # The sorts of the indices or arguments of each free name that is used. A variable has none.
    arguments: dict[str, tuple[str, ...]] = field(default_factory=dict)
    lets: dict[str, Term] = field(default_factory=dict)
    declarations: list[App] = field(default_factory=list)
    given: list[Term] = field(default_factory=list)
    claim: Term = INFINITY

    def expand(self, term: Term) -> Term:
        for part in subterms(term):
            match part:
                case App("entry" | "call", (Var(name), *_)):
                    self._check_use(name, part)
        expanded = substitute(term, self.lets)
        if next(islice(subterms(expanded), limits.FORMULA_CHARACTERS, None), None):
            raise SortError("the formula is too long once its definitions are written out")
        return check_height(expanded)

    def _check_use(self, name: str, use: App) -> None:
        match self.lets.get(name):
            case None:
                return
            case App("let", (head, body)) if len(parameters(head)) == len(use.args) - 1:
                moments = [t for t in subterms(body) if isinstance(t, App) and t.op in MOMENTS]
                for parameter, arg in zip(parameters(head), use.args[1:], strict=True):
                    if parameter in variables(*moments) and self.is_random(self.expand(arg)):
                        problem = f"{name} has {parameter} under E or Pr, so it cannot be random"
                        raise SortError(problem, use)
                passed = (self.lets.get(a.name) for a in use.args[1:] if isinstance(a, Var))
                if definitions := [t for t in passed if isinstance(t, App) and t.op == "let"]:
                    if any(map(_applies_parameter, definitions)):  # It might be applied to itself.
                        problem = "a definition that takes a function or a family is no argument"
                        raise SortError(problem, use)
                    # A definition that is passed by name is applied only inside the body.
                    values = dict(zip(parameters(head), use.args[1:], strict=True))
                    self.expand(substitute(body, values))
            case _:
                raise SortError(f"{name} is defined with another number of arguments", use)

    def is_random(self, term: Term, bound: frozenset[str] = frozenset()) -> bool:
        if bind := binding(term):
            parts = (bind.body, bind.filter or bind.body)
            inside = any(self.is_random(part, bound | {bind.variable}) for part in set(parts))
            return inside or self.is_random(bind.domain, bound)
        if isinstance(term, App):
            return term.op not in MOMENTS and any(self.is_random(arg, bound) for arg in term.args)
        return isinstance(term, Var) and term.name in self.random - bound

    def require(self, term: Term, wanted: str, scope: Mapping[str, str]) -> None:
        found = self.sort(term, scope)
        if found != wanted and not (wanted == VECTOR and term == number(0)):
            advice = f": {_ADVICE[wanted, found]}" if (wanted, found) in _ADVICE else ""
            raise SortError(f"a {wanted} is needed, but this is a {found}{advice}", term)

    def sort(self, term: Term, scope: Mapping[str, str]) -> str:
        """`scope` has the sorts of the bound variables."""
        if isinstance(term, Num):
            return REAL
        if isinstance(term, Var):
            return scope[term.name] if term.name in scope else self._use(term.name, (), term)
        if bind := binding(term):
            return self._bound(bind, scope)
        match term.op, term.args:
            case "entry" | "call", (Var(name), *args):
                if name in scope or (term.op == "call") != (name in self.functions):
                    raise SortError(f"{name} does not take these brackets", term)
                if term.op == "entry" and self.is_random(app("add", *args), frozenset(scope)):
                    raise SortError("an index cannot be random: sum over ind(J == k)", term)
                return self._use(name, tuple(self.sort(arg, scope) for arg in args), term)
            case "entry" | "call", _:
                raise SortError("only a name can take an index or an argument", term)
            case "in", (member, domain):
                self.require(member, self.element(domain, scope), scope)
                return TRUTH
            case "range" | "subsets", _:
                return SET + self.element(term, scope, finite=True)
            case "card", (domain,):
                self.element(domain, scope, finite=True)
                return REAL
            case "defined" | "fixed", (inner,):
                found = self.sort(inner, scope)
                return TRUTH if term.op == "defined" else found
            case "oo" | "Reals" | "interval", _:
                raise SortError("this is no number: it belongs in a domain, such as 1..oo", term)
            case "let", (App(_, (Var(name), *_)), _):
                raise SortError(f"{name} is defined with arguments, and used without")
            case op, _ if op in DECLARATIONS:
                raise SortError("a declaration can only be a given of its own", term)
            case op, args if op in (*SIGNS, "add", "sub", "neg", "mul", "div"):
                return self._arithmetic(op, args, scope)
        if term.op in MOMENTS:
            self._check_moment(term, scope)
        wanted, result = _TYPES.get(term.op, (REAL, REAL))
        for arg in term.args:
            self.require(arg, wanted, scope)
        return result

    def _arithmetic(self, op: str, args: tuple[Term, ...], scope: Mapping[str, str]) -> str:
        sorts = [self.sort(arg, scope) for arg in args]
        wanted = [REAL] * len(args)
        if op in ("==", "!=") and TRUTH not in sorts:
            wanted = [next((sort for sort in sorts if sort != REAL), REAL)] * 2
        elif VECTOR in sorts and op in ("add", "sub", "neg"):
            wanted = [VECTOR] * len(args)
        elif VECTOR in sorts and op in ("mul", "div"):
            wanted[sorts.index(VECTOR) if op == "mul" else 0] = VECTOR
        for arg, found, sort in zip(args, sorts, wanted, strict=True):
            if found != sort:
                self.require(arg, sort, scope)
        return TRUTH if op in SIGNS else VECTOR if VECTOR in wanted else REAL

    def _use(self, name: str, arguments: tuple[str, ...], term: Term) -> str:
        if VECTOR in arguments or TRUTH in arguments:
            raise SortError("an index or an argument is a number or a member of a set", term)
        if name in self.functions and not arguments:
            raise SortError(f"{name} is a function: write {name}(...)", term)
        if (known := self.arguments.setdefault(name, arguments)) != arguments:
            uses = " and with ".join(f"({', '.join(use)})" for use in (known, arguments))
            problem = f"{name} is used with {uses} as its indices or arguments"
            raise SortError(f"{problem.replace('()', 'none')}: give one of them another name", term)
        return self.sorts.get(name, REAL)

    def element(self, domain: Term, scope: Mapping[str, str], finite: bool = False) -> str:
        """The sort of a domain's elements."""
        match domain:
            case App("range" | "interval" | "Reals" as op, ends):
                if finite and (op != "range" or any(map(is_infinite, ends))):
                    raise SortError("a finite domain is needed here", domain)
                if op == "range" and self.is_random(domain, frozenset(scope)):
                    raise SortError("a range cannot be random: use a filter, with if", domain)
                self._ends(ends, scope)
                return REAL
            case App("subsets", (inner,)):
                return SET + self.element(inner, scope, finite=True)
        if not (found := self.sort(domain, scope)).startswith(SET):
            raise SortError("this is no domain: declare a set with the given 'finite H'", domain)
        return found.removeprefix(SET)

    def _ends(self, ends: tuple[Term, ...], scope: Mapping[str, str]) -> None:
        for end in ends:
            if not is_infinite(end):
                self.require(end, REAL, scope)

    def _bound(self, bind: Bind, scope: Mapping[str, str]) -> str:
        kind, domain, element = bind.kind, bind.domain, REAL
        if kind == "integral":
            self._ends(bind.term.args[2:], scope)
        elif kind in ("sum", "prod") and _is_continuous(domain):
            raise SortError(f"{kind} takes a range or a finite set", bind.term)
        else:
            element = self.element(domain, scope, finite=kind in ("maximum", "minimum", "set"))
        inner = {**scope, bind.variable: element}
        if bind.filter is not None:
            self.require(bind.filter, TRUTH, inner)
        if kind == "set" and bind.body != Var(bind.variable):
            raise SortError("write set(i for i in D if ...)", bind.term)
        result = {"all": TRUTH, "any": TRUTH, "set": SET + element}.get(kind, REAL)
        if kind in ("sum", "set") and (found := self.sort(bind.body, inner)) in (REAL, VECTOR):
            return found if kind == "sum" else result
        self.require(bind.body, element if kind == "set" else result, inner)
        return result

    def _check_moment(self, term: App, scope: Mapping[str, str]) -> None:
        for arg in term.args:
            names = set(variables(arg)) - set(scope)
            if term.op in (*self.sorts, *self.lets) and not names & self.random:
                problem = f"{term.op}[...] is built in: give your own {term.op} another name"
                raise SortError(problem, term)
            # Beside an inner mean, a name that is declared as something else is meant as that.
            doubtful = names - set(self.sorts) if names & self.random else names
            is_constant = not self.is_random(arg, frozenset(scope))
            meant = sorted(filter(self._looks_random, doubtful)) if is_constant else []
            if not self.random or meant:
                word = "event" if term.op == "Pr" and isinstance(arg, Var) else "random"
                given = f"{word} {(meant or sorted(names) or ['X'])[0]}"
                raise SortError(f"nothing here is declared random: add the given '{given}'", term)
        for bind in filter(None, map(binding, subterms(term))):
            if _is_continuous(bind.domain):
                raise SortError("under E and Pr, a domain is a range or a finite set", bind.term)

    def _looks_random(self, name: str) -> bool:
        """Alone under E such a name is meant to be, and as a constant it would prove too much."""
        parts = (part for given in self.given for part in subterms(given))
        equations = (part for part in parts if isinstance(part, App) and part.op == "==")
        is_tied = name in variables(*filter(self.is_random, equations))
        return name[0].isupper() or name.capitalize() in self.random or is_tied


def _applies_parameter(definition: App) -> bool:
    head, body = definition.args
    uses = (t for t in subterms(body) if isinstance(t, App) and t.op in ("entry", "call"))
    return any(use.args[0] in head.args[1:] for use in uses if isinstance(head, App))


def _is_continuous(domain: Term) -> bool:
    return isinstance(domain, App) and domain.op in ("Reals", "interval")


def signature(statement: Statement) -> Signature:
    """Raises SortError, with a message that says how to mend the statement."""
    found, conditions, definitions = Signature(), [], {}
    for given in (formula.condition for formula in statement.given):
        match given:
            case App("let", (Var(name) | App(_, (Var(name), *_)) as head, _)):
                if name in definitions or len(set(parameters(head))) < len(parameters(head)):
                    raise SortError(f"{name}, or one of its parameters, is defined twice", given)
                definitions[name] = given
            case App(op, _) if op in DECLARATIONS:
                found.declarations.append(given)
                _declare(found, given)
            case _:
                conditions.append(given)
    _define(found, definitions, statement.integers)
    found.given = [found.expand(given) for given in conditions]
    found.claim = found.expand(statement.claim.condition)
    facts = [part for given in found.given for part in operands("and", given)]
    members = [fact.args for fact in facts if isinstance(fact, App) and fact.op == "in"]
    # A subset is declared before its members are.
    for member, domain in sorted(members, key=lambda pair: isinstance(pair[1], Var)):
        if isinstance(member, Var) and member.name not in found.sorts:
            found.sorts[member.name] = found.element(domain, {})
    for condition in (*found.given, found.claim):
        found.require(condition, TRUTH, {})
    found.declarations = [_checked(found, declaration) for declaration in found.declarations]
    for name in statement.integers:
        if found.sorts.get(name, REAL) != REAL or name in found.functions:
            raise SortError(f"{name} is no number, so it cannot be listed among the integers")
    return found


def _declare(found: Signature, declaration: App) -> None:
    word, args = declaration.op, declaration.args[: 1 if declaration.op == "lipschitz" else None]
    for name in variables(*args) if word in _DECLARED else ():
        role = _DECLARED[word], word in ("random", "event"), word in ("function", *SHAPES)
        old = found.sorts.get(name), name in found.random, name in found.functions
        if name in found.sorts and role != old:
            raise SortError(f"{name} is declared as two different things", declaration)
        found.sorts[name] = role[0]
        found.random |= {name} if role[1] else set()
        found.functions |= {name} if role[2] else set()


def _define(found: Signature, definitions: dict[str, App], integers: tuple[str, ...]) -> None:
    uses = {name: [n for n in variables(d) if n in definitions] for name, d in definitions.items()}
    try:
        order = list(TopologicalSorter(uses).static_order())
    except CycleError as error:
        problem = f"the definition of {error.args[1][0]} is recursive"
        raise SortError(f"{problem}: state a recurrence as a given, with all(...)") from None
    for name in order:
        if name in found.sorts or name in integers:
            raise SortError(f"{name} is both declared and defined", definitions[name])
        head, body = definitions[name].args
        # No user's name has a prime, so these parameters hide no definition and no declaration.
        primed = {parameter: Var(f"{parameter}'") for parameter in parameters(head)}
        body = found.expand(substitute(body, primed))
        if isinstance(head, App):
            body = app("let", app(head.op, head.args[0], *primed.values()), body)
        found.lets[name] = body
        _check_body(found, name, body)


def _check_body(found: Signature, name: str, definition: Term) -> None:
    """A body's sorts are checked where it is used. These two faults might not show there."""
    for part in subterms(definition):
        for arg in part.args if isinstance(part, App) else ():
            if isinstance(arg, App) and arg.op == "let":  # An argument could replace its parameter.
                problem = f"{variables(arg.args[0])[0]} is defined with arguments, and used without"
                raise SortError(problem, arg)
            if isinstance(part, App) and part.op in ("and", "or") and _is_number(found, arg):
                problem = f"the definition of {name} takes in the '{part.op}' that follows it"
                raise SortError(f"{problem}: pass each definition and condition on its own", part)


def _is_number(found: Signature, term: Term) -> bool:
    """Or anything else that is no condition, whatever the parameters stand for."""
    match term:
        case Var(name) | App("entry" | "call", (Var(name), *_)):
            return found.sorts.get(name) != TRUTH and "'" not in name
    return not isinstance(term, App) or term.op not in (*CONDITIONS, "fixed")


def _checked(found: Signature, declaration: App) -> App:
    word, names = declaration.op, [arg.name for arg in declaration.args if isinstance(arg, Var)]
    if word in ("independent", "iid"):
        if len(set(names)) < len(names) or not found.random.issuperset(names):
            problem = "these must be different names, each declared random or an event"
            raise SortError(problem, declaration)
        if word == "iid" and found.sorts[names[0]] != found.sorts[names[1]]:
            raise SortError("an event is no copy of a random variable", declaration)
        if (word == "iid" or len(names) == 1) and found.arguments.get(names[0]) == ():
            problem = f"{names[0]} must be a family, used with an index, as {names[0]}[i]"
            raise SortError(problem, declaration)
        if word == "iid":
            found.sort(declaration.args[1], {})
            found.arguments.setdefault(names[0], (REAL,))
    for name in names[: 1 if word == "lipschitz" else None] if word in SHAPES else ():
        found.sort(app("call", Var(name), number(0)), {})
    if word == "lipschitz":
        found.require(constant := found.expand(declaration.args[1]), REAL, {})
        return app(word, declaration.args[0], constant)
    return declaration
