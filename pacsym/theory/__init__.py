"""The theorems of PAC learning, one module each.

A theorem's functions take numbers, text or SymPy expressions and return exact SymPy expressions.
A parameter that is left out stays a symbol.
"""

from pacsym.display.notebook import Table, figure, show
from pacsym.display.sliders import sliders
from pacsym.theory.exercises import mark
from pacsym.theory.parameters import ceiling

__all__ = ["Table", "ceiling", "figure", "mark", "show", "sliders"]
