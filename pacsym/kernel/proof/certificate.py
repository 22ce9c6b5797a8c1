"""Reading and replaying certificates. Nothing here searches."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, TypeVar

from pacsym.kernel import limits
from pacsym.kernel.caching import memoised
from pacsym.kernel.errors import InputError, Rejected, Undecided
from pacsym.kernel.language.parser import parse_formula, parse_name, parse_term
from pacsym.kernel.language.terms import SIGNS, App, Num, Statement, Term, Var, is_scalar, subterms
from pacsym.kernel.normal.normaliser import Goal
from pacsym.kernel.normal.poly import Atom, Poly, exponent_of, rational
from pacsym.kernel.proof.axioms import AXIOMS, GAMMA, axiom
from pacsym.kernel.proof.rules import RULES, opening

FORMAT = 1
_Type = TypeVar("_Type")


@dataclass(frozen=True)
class Theorem:
    """What a certificate proved. If `vacuous`, it showed that no point satisfies the givens."""

    statement: Statement
    vacuous: bool
    axioms: tuple[str, ...]
    lemmas: tuple[str, ...]


@dataclass(frozen=True)
class Inference:
    """One replayed step: the goal follows from the premises."""

    goal: Goal
    rule: str
    args: dict[str, Any]
    premises: list[Goal]


def replay(certificate: object, depth: int = 0) -> Theorem:
    """Check every step. Raises Rejected for a false step, and InputError for a malformed object."""
    fields = _typed(certificate, dict, "a certificate")
    statement = statement_of(fields)
    if depth > limits.LEMMA_DEPTH:
        raise InputError(f"the certificate nests lemmas more than {limits.LEMMA_DEPTH} deep")
    lemmas = {
        _typed(name, str, "a lemma's name"): _replay_lemma(_as_json(lemma), depth + 1)
        for name, lemma in _typed(fields.get("lemmas", {}), dict, '"lemmas"').items()
    }
    inferences = list(walk(fields, {name: lemma.statement for name, lemma in lemmas.items()}))
    cited = {step["lemma"] for step in fields["steps"] if step["rule"] == "instance"}
    axioms = (cited - set(lemmas)).union(*(lemma.axioms for lemma in lemmas.values()))
    terms = (term for formula in (statement.claim, *statement.given) for term in formula.terms)
    if any(isinstance(t, App) and t.op == "gamma" for term in terms for t in subterms(term)):
        axioms.add(GAMMA)
    vacuous = all(inference.rule != "claim" for inference in inferences)
    return Theorem(statement, vacuous, tuple(sorted(axioms)), tuple(sorted(lemmas)))


@lru_cache(maxsize=32)
def _replay_lemma(text: str, depth: int) -> Theorem:
    """The same lemmas come with proof after proof. The key is the whole of the lemma's text."""
    return replay(json.loads(text), depth)


def _as_json(lemma: object) -> str:
    try:
        return json.dumps(lemma)
    except (TypeError, ValueError):
        raise InputError("a lemma must be plain JSON, and cannot contain itself") from None


def statement_of(certificate: Mapping[str, Any]) -> Statement:
    version = certificate.get("format")
    if type(version) is not int or version != FORMAT:
        raise InputError(f'the certificate\'s "format" is not {FORMAT}, the one this release reads')
    return Statement(
        parse_formula(_typed(certificate.get("claim"), str, '"claim"')),
        tuple(_each(certificate.get("given"), parse_formula, '"given"')),
        tuple(_each(certificate.get("integers"), parse_name, '"integers"')),
    )


def walk(certificate: Mapping[str, Any], lemmas: Mapping[str, Statement]) -> Iterator[Inference]:
    """Apply each step to the first open goal, taking the lemmas as proved."""
    steps = _typed(certificate.get("steps"), list, '"steps"')
    if len(steps) > limits.CERTIFICATE_STEPS:
        raise InputError(f"the certificate has more than {limits.CERTIFICATE_STEPS} steps")
    if not is_scalar(statement_of(certificate)):
        raise InputError("the scalar rules cannot prove a statement of the wider language")
    open_goals = [opening(statement_of(certificate))]
    for position, step in enumerate(steps, 1):
        rule = _typed(_typed(step, dict, f"step {position}").get("rule"), str, "a step's rule")
        if rule not in RULES:
            raise InputError(f"step {position} has an unknown rule, {rule[:40]!r}")
        wanted = [name for name in RULES[rule].__annotations__ if name not in ("goal", "return")]
        if set(step) != {"rule", *wanted}:
            raise InputError(f"step {position} ({rule}) takes the fields {wanted}")
        try:
            if not open_goals:
                raise Rejected("the proof is already complete")
            goal = open_goals.pop()
            args = {name: _argument(name, step[name], lemmas) for name in wanted}
            premises = RULES[rule](goal, **args)
        except (Rejected, Undecided) as error:
            raise Rejected(f"step {position} ({rule}): {_abridged(str(error))}") from None
        except RecursionError:
            raise Rejected(f"step {position} ({rule}): a term is nested too deeply") from None
        open_goals += reversed(premises)
        yield Inference(goal, rule, args, premises)
    if open_goals:
        raise Rejected(f"the steps end with {len(open_goals)} goal(s) still open")


def _abridged(message: str) -> str:
    """A goal in normal form can run to megabytes."""
    return message if len(message) <= 400 else f"{message[:300]} ... {message[-80:]}"


def _typed(value: object, kind: type[_Type], what: str) -> _Type:
    if type(value) is not kind:
        names = {dict: "an object", list: "a list", str: "text", int: "an integer"}
        raise InputError(f"{what} must be {names.get(kind, 'true or false')}")
    return value


def _each(values: object, read: Callable[[str], _Type], what: str) -> list[_Type]:
    return [read(_typed(item, str, f"each of {what}")) for item in _typed(values, list, what)]


def _argument(name: str, value: object, lemmas: Mapping[str, Statement]) -> object:
    what = f'"{name}"'
    if name in ("position", "degree", "direction"):
        return _typed(value, int, what)
    if name == "strict":
        return _typed(value, bool, what)
    if name == "powers":
        return [_typed(power, int, "a power") for power in _typed(value, list, what)]
    if name in ("terms", "ends"):
        return _each(value, read_poly, what)
    if name == "values":
        values = _typed(value, dict, what)
        return dict(zip(values, _each(list(values.values()), read_poly, what), strict=True))
    text = _typed(value, str, what)
    if name in ("term", "start", "end"):
        return read_poly(text)
    if name == "name":
        return parse_name(text)
    if name == "atom" and (atom := read_poly(text).atom):
        return atom
    if name == "lemma" and (text in lemmas or text in AXIOMS):
        return lemmas[text] if text in lemmas else axiom(text)
    if name == "function" or (name == "sign" and text in SIGNS and "<" not in text):
        return text
    raise Rejected(f"{text[:40]!r} cannot be the {name}")


@memoised
def read_poly(text: str) -> Poly:
    """Read the text of a Poly with no rewriting. The rule that takes it proves it defined."""
    return _literal(parse_term(text))


def _literal(term: Term) -> Poly:
    if isinstance(term, Num):
        return Poly.number(rational(term.value))
    if isinstance(term, Var):
        return Poly.variable(term.name)
    args = [_literal(arg) for arg in term.args]
    match term.op, args:
        case "add", [x, y]:
            return x + y
        case "sub", [x, y]:
            return x - y
        case "neg", [x]:
            return -x
        case "mul", [x, y]:
            return x * y
        case "div", [x, y] if y.value:
            return x.scaled(1 / y.value)
        case "pow", [x, y] if y.value is not None:
            if x.value is None or x.value > 0:
                return x.raised(exponent_of(y.value))
        case op, _ if op in _ATOMS:
            return Poly.power(Atom.of(op, *args), 1)
    raise Rejected(f"a term with {term.op} is not in normal form")


_ATOMS = ("pi", "pow", "exp", "log", "abs", "floor", "gamma", "binomial", "lambertw", "sum")
