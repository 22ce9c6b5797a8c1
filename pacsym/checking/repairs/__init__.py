"""Small changes that make a false or undefined claim true, each proved by the kernel.

Every budget here counts searches and steps, so the same repairs come each time.
"""

from __future__ import annotations

from pacsym.checking.result import Change, Result


def find_repairs(result: Result) -> tuple[Change, ...]:
    """Up to two repairs of a claim that has a counterexample. The givens stay satisfiable."""
    if result.model is not None:
        from pacsym.checking.repairs.wide import WideMender

        return WideMender(result.statement, result.model).best()
    from pacsym.checking.repairs.scalar import ScalarMender

    return ScalarMender(result.statement, result.point or {}).best()
