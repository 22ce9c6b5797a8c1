"""Derive bounds: solve for a variable, optimise, find a rate, and find the best constant."""

from pacsym.solving.constants import Bracket, best_constant
from pacsym.solving.expression import Expression
from pacsym.solving.optimum import Optimum, maximize, minimize
from pacsym.solving.rates import Rate, rate
from pacsym.solving.solution import Solution
from pacsym.solving.solver import least_integer, solve

__all__ = [
    "Bracket",
    "Expression",
    "Optimum",
    "Rate",
    "Solution",
    "best_constant",
    "least_integer",
    "maximize",
    "minimize",
    "rate",
    "solve",
]
