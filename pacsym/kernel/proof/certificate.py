"""Reading and replaying certificates. Nothing here searches.

Format 1 is fixed, with its own functions and rules. In format 2 a step also names the goals that it
"leaves", so a kernel that has come to need fewer of them knows which steps to pass over.
"""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from functools import lru_cache, partial
from typing import Any, NamedTuple

from pacsym.kernel import limits
from pacsym.kernel.caching import memoised
from pacsym.kernel.errors import InputError, Rejected, Undecided
from pacsym.kernel.language.functions import GAMMA, SINCE_FORMAT_2
from pacsym.kernel.language.parser import parse_name, parse_term
from pacsym.kernel.language.terms import SIGNS, App, Num, Statement, Term, Var, is_scalar, subterms
from pacsym.kernel.normal.normaliser import Goal
from pacsym.kernel.normal.poly import Atom, Poly, exponent_of, rational
from pacsym.kernel.proof.axioms import AXIOMS, axiom
from pacsym.kernel.proof.fields import each, statement_of, typed
from pacsym.kernel.proof.rules import RULES, RULES_SINCE_FORMAT_2, opening

__all__ = ["Inference", "Theorem", "read_argument", "read_poly", "replay", "statement_of", "walk"]


class Theorem(NamedTuple):
    """What a certificate proved. If `vacuous`, it showed that no point satisfies the givens.

    If `unproved_domains`, it took no given to be defined. Then the claim also holds wherever the
    givens are true with any values at all for those of their terms that have none.
    """

    statement: Statement
    vacuous: bool
    axioms: tuple[str, ...]
    lemmas: tuple[str, ...]
    unproved_domains: bool = False


class Inference(NamedTuple):
    """One replayed step: the goal follows from the premises."""

    goal: Goal
    rule: str
    args: dict[str, Any]
    premises: list[Goal]
    written: dict[str, Any]


def replay(certificate: object, depth: int = 0) -> Theorem:
    """Check every step. Raises Rejected for a false step, and InputError for a malformed object."""
    fields = typed(certificate, dict, "a certificate")
    statement = statement_of(fields)
    if depth > limits.LEMMA_DEPTH:
        raise InputError(f"the certificate nests lemmas more than {limits.LEMMA_DEPTH} deep")
    lemmas = {
        typed(name, str, "a lemma's name"): _replay_lemma(as_json(lemma), depth + 1)
        for name, lemma in typed(fields.get("lemmas", {}), dict, '"lemmas"').items()
    }
    inferences = list(walk(fields, {name: lemma.statement for name, lemma in lemmas.items()}))
    rules = {inference.rule for inference in inferences}
    cited = {step.written["lemma"] for step in inferences if step.rule == "instance"}
    axioms = (cited - set(lemmas)).union(*(lemma.axioms for lemma in lemmas.values()))
    axioms |= inferences[0].goal.context.axioms
    terms = (term for formula in (statement.claim, *statement.given) for term in formula.terms)
    if any(isinstance(t, App) and t.op == "gamma" for term in terms for t in subterms(term)):
        axioms.add(GAMMA)
    used = tuple(sorted(axioms)), tuple(sorted(lemmas))
    return Theorem(statement, "claim" not in rules, *used, unproved_domains="given" not in rules)


@lru_cache(maxsize=32)
def _replay_lemma(text: str, depth: int) -> Theorem:
    """The same lemmas come with proof after proof. The key is the whole of the lemma's text."""
    return replay(json.loads(text), depth)


def as_json(lemma: object) -> str:
    try:
        return json.dumps(lemma)
    except (TypeError, ValueError):
        raise InputError("a lemma must be plain JSON, and cannot contain itself") from None


def walk(certificate: Mapping[str, Any], lemmas: Mapping[str, Statement]) -> Iterator[Inference]:
    """Apply each step to the first open goal, taking the lemmas as proved."""
    steps = typed(certificate.get("steps"), list, '"steps"')
    if len(steps) > limits.CERTIFICATE_STEPS:
        raise InputError(f"the certificate has more than {limits.CERTIFICATE_STEPS} steps")
    if not is_scalar(statement := statement_of(certificate)):
        raise InputError("the scalar rules cannot prove a statement of the wider language")
    format1 = certificate["format"] == 1
    # None stands for a goal that the certificate proves and that no rule has asked for.
    open_goals: list[Goal | None] = [opening(statement)]
    for position, step in enumerate(steps, 1):
        rule, wanted = _fields(step, position, format1)
        named = [] if format1 else each(step["leaves"], str, '"leaves"')
        try:
            if not open_goals:
                raise Rejected("the proof is already complete")
            if (goal := open_goals.pop()) is None:
                open_goals += [None] * len(named)
                continue
            args = {name: read_argument(name, step[name], lemmas, format1) for name in wanted}
            premises = RULES[rule](goal, **args)
            open_goals += reversed(premises) if format1 else _as_named(premises, named)
        except (Rejected, Undecided) as error:
            raise Rejected(f"step {position} ({rule}): {_abridged(str(error))}") from None
        except RecursionError:
            raise Rejected(f"step {position} ({rule}): a term is nested too deeply") from None
        written = step if format1 else step | {"leaves": list(map(str, premises))}
        yield Inference(goal, rule, args, premises, written)
    if open_goals:
        raise Rejected(f"the steps end with {len(open_goals)} goal(s) still open")


def _fields(step: Any, position: int, format1: bool) -> tuple[str, list[str]]:
    """A step's rule, and the names of its arguments."""
    rule = typed(typed(step, dict, f"step {position}").get("rule"), str, "a step's rule")
    if rule not in RULES or (format1 and rule in RULES_SINCE_FORMAT_2):
        raise InputError(f"step {position} has an unknown rule, {rule[:40]!r}")
    wanted = [name for name in RULES[rule].__annotations__ if name not in ("goal", "return")]
    if set(step) != {"rule", *(fields := wanted if format1 else [*wanted, "leaves"])}:
        raise InputError(f"step {position} ({rule}) takes the fields {fields}")
    return rule, wanted


def _as_named(premises: list[Goal], named: list[str]) -> list[Goal | None]:
    """For each name, last first, the premise that has it or None. No premise may be left over."""
    left = list(premises)
    found = [left.pop() if left and str(left[-1]) == name else None for name in reversed(named)]
    if left:
        raise Rejected(f"it leaves a goal that it does not name, {left[-1]}")
    return found


def _abridged(message: str) -> str:
    """A goal in normal form can run to megabytes."""
    return message if len(message) <= 400 else f"{message[:300]} ... {message[-80:]}"


def read_argument(
    name: str, value: object, lemmas: Mapping[str, Statement], format1: bool
) -> object:
    what, read = f'"{name}"', partial(read_poly, format1=format1)
    if name in ("position", "degree", "direction"):
        return typed(value, int, what)
    if name == "strict":
        return typed(value, bool, what)
    if name == "powers":
        return [typed(power, int, "a power") for power in typed(value, list, what)]
    if name == "cuts":
        cuts = (typed(cut, list, "a cut") for cut in typed(value, list, what))
        return [[typed(entry, int, "each of a cut") for entry in cut] for cut in cuts]
    if name in ("terms", "ends"):
        return each(value, read, what)
    if name == "values":
        values = typed(value, dict, what)
        return dict(zip(values, each(list(values.values()), read, what), strict=True))
    text = typed(value, str, what)
    if name in ("term", "start", "end"):
        return read(text)
    if name == "name":
        return parse_name(text, format1)
    if name == "atom" and (atom := read(text).atom):
        return atom
    if name == "lemma" and (text in lemmas or text in AXIOMS):
        return lemmas[text] if text in lemmas else axiom(text)
    if name == "function" or (name == "sign" and text in SIGNS and "<" not in text):
        return text
    raise Rejected(f"{text[:40]!r} cannot be the {name}")


@memoised
def read_poly(text: str, format1: bool = False) -> Poly:
    """Read the text of a Poly with no rewriting. The rule that takes it proves it defined."""
    if not is_scalar(term := parse_term(text, format1=format1)):
        raise Rejected(f"{text[:40]!r} is not a term of numbers")
    return _literal(term)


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
        case op, _ if op in _ATOMS or op in SINCE_FORMAT_2:
            return Poly.power(Atom.of(op, *args), 1)
    raise Rejected(f"a term with {term.op} is not in normal form")


_ATOMS = ("pi", "pow", "exp", "log", "abs", "floor", "gamma", "binomial", "lambertw", "sum")
