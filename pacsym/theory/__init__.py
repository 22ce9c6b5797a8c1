"""The theorems of PAC learning, one module each.

A theorem's functions take numbers, text or SymPy expressions and return exact SymPy expressions.
A parameter that is left out stays a symbol.
"""

from pacsym.display.notebook import Table, figure, show
from pacsym.theory.parameters import ceiling

__all__ = ["Table", "ceiling", "figure", "show"]
