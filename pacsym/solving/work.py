"""The stages of solving, each in the worker and within what is left of the time.

The most wanted answers come first, so that a stage that is cut short costs only its own.
"""

from __future__ import annotations

import time
from collections.abc import Callable
from dataclasses import replace
from decimal import Decimal
from typing import Any, TypeVar

from pacsym.algebra.relations import as_formula, is_lower_bound, is_strict, substituted
from pacsym.checking.report import point_as_text
from pacsym.checking.verdict import Verdict
from pacsym.kernel.errors import InputError
from pacsym.kernel.language.terms import Relation, Term, number, variables
from pacsym.runtime.worker import Stopped, run_limited
from pacsym.solving.certify.least import certify_least
from pacsym.solving.certify.route_proofs import are_contradictory, prove_route
from pacsym.solving.numeric.crossing_search import NoAnswer, least_candidate, real_crossing
from pacsym.solving.numeric.decimals import DIGITS, as_term, rounded
from pacsym.solving.problem import Problem, is_true
from pacsym.solving.solution import Solution
from pacsym.solving.steps import Route
from pacsym.solving.symbolic.routes import Routes, find_routes
from pacsym.syntax.plain import to_plain

_Result = TypeVar("_Result")


def _rejection(route: Route, verdict: Verdict) -> str:
    if verdict.certificate is None and verdict.point is None:  # the kernel confirmed nothing
        return f"`{to_plain(route.bound)}` is left out: {verdict.reason}"
    place = f" at {point_as_text(verdict.point)}" if verdict.point else ""
    return f"`{to_plain(route.bound)}` is left out: as a claim it is {verdict.status}{place}"


def _safe_decimal(route: Route) -> Decimal | None:
    """The threshold, rounded. It takes more digits if a proviso ends the range right after it."""
    for digits in (DIGITS, 2 * DIGITS, 4 * DIGITS, 8 * DIGITS):
        if (value := rounded(route.threshold, is_lower_bound(route.bound), digits)) is None:
            break
        place = dict.fromkeys(variables(route.bound.left), as_term(value))
        if all(is_true(substituted(proviso, place)) for proviso in route.provided):
            return value
    return None


class Work:
    def __init__(self, problem: Problem, seconds: float) -> None:
        self.problem, self.seconds, self.left = problem, seconds, seconds
        self.is_count = problem.x.name in problem.integers
        # Each answer as a route to it, under its name in `Solution`.
        self.routes: dict[str, Route] = {}
        self.proofs: dict[str, Verdict] = {}
        self.least: int | None = None
        self.value: Decimal | None = None
        self.notes: list[str] = []

    def run(self, symbols: dict[str, Any]) -> Solution:
        numeric = self.problem.is_numeric
        found = self.stage(find_routes, self.problem, share=1 / 3 if numeric else 1) or Routes()
        named = {"closed_form": found.exact, "sufficient": found.sufficient}
        self.routes = {name: route for name, route in named.items() if route}
        self.notes += found.notes
        if numeric:
            self.find_least()
        self.prove("closed_form", share=1 / 2)
        if numeric:
            self.find_value()
            self.prove("value", share=2 / 3)
        self.prove("sufficient")
        if numeric and "sufficient" not in self.proofs:
            self.fall_back_on_a_number()
        return Solution(
            relation=self.settle_relation(),
            least=self.least,
            value=self.value if "value" in self.routes else None,
            missing=tuple(map(to_plain, found.missing)),
            notes=tuple(dict.fromkeys(self.notes)),
            proofs=self.proofs,
            _problem=self.problem,
            _routes=self.routes,
            _symbols=symbols,
        )

    def settle_relation(self) -> str | None:
        """One sign for every threshold: a formula that points the other way is left out."""
        signs = {name: route.bound.sign for name, route in self.routes.items()}
        order = ("closed_form", "value", "sufficient", "least")
        first = next((signs[name] for name in order if name in signs), None)
        if first and signs.get("sufficient", first)[0] != first[0]:
            del self.routes["sufficient"], signs["sufficient"]
            self.proofs.pop("sufficient", None)
        return first and min(first, signs.get("sufficient", first), key=len)

    def stage(
        self, task: Callable[..., _Result], *args: object, share: float = 1
    ) -> _Result | None:
        start = time.monotonic()
        try:
            if self.left > 0:
                return run_limited(task, *args, timeout=self.left * share)
        except Stopped:
            self.notes.append(f"some of the work was cut short by the limit of {self.seconds:g} s")
        finally:
            self.left -= time.monotonic() - start
        return None

    @property
    def landmarks(self) -> list[Term]:
        return [route.threshold for route in self.routes.values() if not variables(route.threshold)]

    def number_route(self, sign: str, value: Term, provided: tuple[Relation, ...] = ()) -> Route:
        return Route(self.problem.inequality, (), Relation(self.problem.x, sign, value), provided)

    def find_least(self) -> None:
        try:
            self.least = self.stage(least_candidate, self.problem, self.landmarks)
            found = self.least and self.stage(
                certify_least, self.problem, self.least, self.landmarks, share=2 / 3
            )
        except NoAnswer as error:
            self.least = None
            # Whoever solves for eps is not waiting for an integer.
            if self.is_count or self.problem.x.name in ("m", "n", "N"):
                self.notes.append(f"no least integer was found: {error}")
            return
        if found:
            self.least = found.value
            if found.tail and found.is_first:
                self.proofs["least"] = found.tail
        if self.least:
            self.routes["least"] = self.number_route(">=", number(self.least))

    def find_value(self) -> None:
        exact, guide = self.routes.get("closed_form"), self.routes.get("sufficient")
        if exact and (value := _safe_decimal(exact)) is not None:
            sign, provided = exact.bound.sign, exact.provided
        elif self.least is None or not self.is_count:
            # The formula may tell the range that was meant, as eps < 1 for a binomial tail.
            provided = tuple(c for c in (guide.provided if guide else ()) if not is_lower_bound(c))
            given = (*self.problem.given, *map(as_formula, provided))
            last_failure = [number(self.least - 1)] if self.least else []
            try:
                found = self.stage(
                    real_crossing, replace(self.problem, given=given), self.landmarks + last_failure
                )
            except NoAnswer as error:
                self.notes.append(str(error))
                return
            if found is None:
                return
            sign, value = found.sign, found.value
        else:
            return
        self.value, self.routes["value"] = value, self.number_route(sign, as_term(value), provided)

    def prove(self, name: str, share: float = 1) -> None:
        if (route := self.routes.get(name)) is None:
            return
        verdict = self.covering(route) or self.stage(prove_route, self.problem, route, share=share)
        if verdict:
            self.proofs[name] = verdict
        elif verdict is None:
            # A decimal was evaluated, but nothing has yet tried to refute a formula.
            if name != "value":
                del self.routes[name]
                self.notes.append(f"`{to_plain(route.bound)}` is left out: it was not checked")
        elif verdict.status == "vacuous" and self.stage(are_contradictory, self.problem):
            raise InputError("the givens contradict each other")
        elif verdict.status == "vacuous" and not route.provided:
            self.notes.append("the threshold lies outside the range that the givens allow")
        elif verdict.status != "unknown":
            del self.routes[name]
            self.notes.append(_rejection(route, verdict))

    def covering(self, route: Route) -> Verdict | None:
        """An earlier proof whose threshold the kernel shows to be no further out than this one."""
        for name, verdict in self.proofs.items():
            known = self.routes[name]
            if (name == "least" and not self.is_count) or set(known.provided) - set(route.provided):
                continue
            order = ("<" if is_lower_bound(known.bound) else ">") + "=" * (
                not is_strict(known.bound)
            )
            if known.bound == route.bound or (
                is_lower_bound(known.bound) == is_lower_bound(route.bound)
                and not variables(known.threshold, route.threshold)
                and is_true(Relation(known.threshold, order, route.threshold))
            ):
                return verdict
        return None

    def fall_back_on_a_number(self) -> None:
        """A number is elementary too, and a proved one is worth more than an unproved formula."""
        for name in ("value", "least") if self.is_count else ("value",):
            if name in self.proofs:
                self.routes["sufficient"], self.proofs["sufficient"] = (
                    self.routes[name],
                    self.proofs[name],
                )
                return
