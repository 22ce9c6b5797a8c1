"""A theorem that a derivation uses, and what it says at other arguments."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from difflib import get_close_matches

from pacsym.checking import Verdict
from pacsym.checking.hints import read_hints
from pacsym.derivation.state import State
from pacsym.derivation.steps import Standing
from pacsym.kernel.errors import InputError
from pacsym.kernel.language.parser import parse_term
from pacsym.kernel.language.sorts import signature
from pacsym.kernel.language.terms import (
    App,
    Formula,
    Statement,
    Term,
    Var,
    app,
    connect,
    parameters,
    substitute,
    subterms,
    variables,
)
from pacsym.library.wide.scripts import title_of
from pacsym.search.moves import Certificate
from pacsym.syntax.declared import Declared
from pacsym.syntax.plain import to_plain
from pacsym.syntax.reading import as_list, read


@dataclass(frozen=True)
class Theorem:
    name: str
    statement: Statement
    # Its name in the upper layer's library, or its certificate. None if it is not proved.
    source: str | Certificate | None
    trusted: dict[str, Standing] = field(default_factory=dict)

    @property
    def title(self) -> str:
        return self.name if self.name.startswith("the ") else title_of(self.name)

    def values(self, at: object, state: State) -> dict[str, Term]:
        """A term for each symbol, or a `let` for one with indices. Most stand for themselves."""
        names, pairs = signature(self.statement), _pairs(at)
        found: dict[str, Term] = {}
        for written, value in pairs:
            head = parse_term(written, frozenset(names.functions))
            symbol = variables(head.args[0] if isinstance(head, App) else head)[0]
            if symbol not in names.arguments:
                letters = ", ".join(sorted(names.arguments))
                raise InputError(f"{self.name} has no {symbol}: its letters are {letters}")
            known = Declared(functions=state.notation.functions)
            line = read(value, state.notation.syntax, (*state.given, *state.local), known)
            body = line.condition if isinstance(line, Formula) else line
            is_renaming = isinstance(head, Var) and isinstance(body, Var)
            if not is_renaming and len(parameters(head)) != len(names.arguments[symbol]):
                usage = to_plain(_applied(symbol, symbol, self.statement)[0])
                raise InputError(f"in {self.name}, give the value of {symbol} as {usage} = ...")
            found[symbol] = app("let", head, body) if isinstance(head, App) else body
        for symbol in names.arguments:
            if isinstance(value := found.get(symbol, Var(symbol)), Var):
                head, body = _applied(symbol, value.name, self.statement)
                found[symbol] = app("let", head, body) if isinstance(head, App) else body
        return found

    def at(self, values: Mapping[str, Term]) -> tuple[Formula, Formula | None]:
        """Its claim, and those of its conditions that a finite model could fail."""
        names = signature(self.statement)
        claim, *given = (substitute(term, values) for term in (names.claim, *names.given))
        given = [term for term in given if not any(map(_is_about_existence, subterms(term)))]
        return Formula.of(claim), Formula.of(connect("and", *given)) if given else None

    def shown(self, claim: Formula, values: Mapping[str, Term], state: State) -> Formula:
        """Its claim with its own definitions left as names, if they mean the same here."""
        with suppress(InputError):
            short = Formula.of(substitute(self.statement.claim.condition, values))
            if state.checked(short) == state.checked(claim):
                return short
        return claim


def _is_about_existence(term: Term) -> bool:
    return isinstance(term, App) and term.op in ("defined", "bounded")


def _pairs(at: object) -> list[tuple[str, object]]:
    if isinstance(at, Mapping):
        return [(str(head), value) for head, value in at.items()]
    items = [part for item in as_list(at) for part in str(item).split(";") if part.strip()]
    if lacking := [item for item in items if "=" not in item]:
        raise InputError(f"write a theorem's values as 'a[i] = x[i]^2; n = m', not {lacking[0]!r}")
    return [(head, value) for head, _, value in (item.partition("=") for item in items)]


def _applied(symbol: str, name: str, statement: Statement) -> tuple[Term, Term]:
    names = signature(statement)
    indices = [Var(f"i{k or ''}") for k in range(len(names.arguments[symbol]))]
    indices = [Var(f"{index.name}_") if index.name == name else index for index in indices]
    op = "call" if symbol in names.functions else "entry"
    head, body = (app(op, Var(x), *indices) if indices else Var(x) for x in (symbol, name))
    return head, body


def written_out(value: Term, state: State) -> Term:
    """A value with no definition left in it. Its parameters capture nothing."""
    if not isinstance(value, App) or value.op != "let":
        return state.written_out(value)
    head, body = value.args
    assert isinstance(head, App)
    primed = {name: Var(f"{name}'") for name in parameters(head)}
    head = app(head.op, head.args[0], *primed.values())
    return app("let", head, state.written_out(substitute(body, primed)))


def of_verdict(verdict: Verdict) -> Theorem:
    return Theorem("the lemma", verdict.statement, read_hints([verdict]).lemmas[0])


def named(name: str, without: tuple[str, ...] = ()) -> Theorem:
    from pacsym.library.store import lemmas
    from pacsym.library.wide.store import entries
    from pacsym.search.logic.lending import library_without

    if name in entries():
        if name not in library_without(without):
            raise InputError(f"this derivation does without {name}")
        return Theorem(name, entries()[name].statement, name)
    if name in lemmas():
        return Theorem(name, lemmas()[name].statement, lemmas()[name].certificate)
    names = [*entries(), *lemmas()]
    near = [other for other in names if name.lower() in other.lower()][:3]
    advice = " or ".join(map(repr, near or get_close_matches(name, names)))
    raise InputError(f"the library has no lemma called {name!r}{advice and f': try {advice}'}")


def left_out(name: object) -> str:
    if not isinstance(name, str):
        raise InputError("without= takes the names of lemmas of the library")
    if not isinstance(named(name).source, str):
        raise InputError(f"{name} is a lemma about numbers alone, which the search always has")
    return name
