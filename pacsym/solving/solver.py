"""`solve`, and the numerical search on its own."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from pacsym.kernel.errors import InputError
from pacsym.kernel.language.terms import variables
from pacsym.runtime.worker import read_timeout
from pacsym.solving.numeric.crossing_search import NoAnswer, least_candidate
from pacsym.solving.problem import read_problem
from pacsym.solving.question import symbols_in
from pacsym.solving.solution import Solution
from pacsym.solving.tasks import DEFAULT_TIMEOUT
from pacsym.solving.work import Work
from pacsym.syntax.reading import as_list


def solve(
    inequality: object,
    variable: object,
    given: object = (),
    integers: object = (),
    *,
    values: Mapping[Any, object] | None = None,
    syntax: str = "auto",
    timeout: float | None = DEFAULT_TIMEOUT,
    implied: bool = False,
) -> Solution:
    """Solve for one variable: exactly, by an elementary bound, and in numbers.

    An inequality gets thresholds that suffice for it, or if `implied` a bound that follows from
    it. An equation gets its roots.

    Formulas are text or SymPy. `values` sets parameters, as in `{"eps": 0.1, "delta": "5%"}`.
    Whatever was found within `timeout` seconds is returned, with what was proved of it.

    >>> solution = solve("m >= 10*log(m)", "m")
    >>> solution.closed_form, solution.least
    (-10*LambertW(-1/10, -1), 36)
    """
    given = as_list(given)
    problem = read_problem(inequality, variable, given, integers, values, syntax)
    if implied and problem.inequality.sign == "==":
        raise InputError("what an equation implies is its roots: solve it without --implied")
    found = Work(problem, read_timeout(timeout), implied).run()
    return Solution(found, symbols_in([inequality, variable], given))


def least_integer(
    inequality: object,
    variable: object,
    given: object = (),
    *,
    values: Mapping[Any, object] | None = None,
    syntax: str = "auto",
) -> int | None:
    """What `solve` gives as `least`, by the numerical search alone: quick, and not certified.

    >>> least_integer("(1 - eps)^m <= delta", "m", values={"eps": "5%", "delta": 0.05})
    59
    """
    problem = read_problem(inequality, variable, given, (), values, syntax)
    if problem.inequality.sign == "==":
        raise InputError("the least integer is that of an inequality, not of an equation")
    if not problem.is_numeric:
        names = set(variables(problem.inequality.left, problem.inequality.right)) - {problem.x.name}
        raise InputError(f"the least integer needs a value for {', '.join(sorted(names))}")
    with suppress(NoAnswer):
        return least_candidate(problem)
    return None
