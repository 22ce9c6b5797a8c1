"""Sliders for a notebook's figure, which leave a sentence behind where no kernel runs."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterable
from fractions import Fraction
from typing import Any

from pacsym.kernel.errors import InputError

_LETTERS = {"eps": "ε", "delta": "δ", "beta": "β"}


def sliders(draw: Callable[..., object], **ranges: Iterable[Any]) -> Any:
    """A slider for each named argument of `draw`, which starts at that argument's default.

    A tuple `(low, high)` or `(low, high, step)` gives evenly spaced decimals, with no rounding
    error. A list gives the positions themselves. The default is always one of them.
    """
    try:
        import ipywidgets
    except ImportError:
        raise InputError("sliders need ipywidgets: install it, and restart the kernel") from None
    arguments, controls = inspect.signature(draw).parameters, {}
    for name, span in ranges.items():
        if name not in arguments or arguments[name].default is inspect.Parameter.empty:
            raise InputError(f"the function to draw needs an argument {name} with a default")
        start = arguments[name].default
        positions = sorted({start, *(_spaced(*span) if isinstance(span, tuple) else span)})
        controls[name] = ipywidgets.SelectionSlider(
            options=[(f"{float(x):g}", x) for x in positions],
            index=positions.index(start),
            description=_LETTERS.get(name, name),
            continuous_update=False,
        )
    *others, last = (control.description for control in controls.values())
    listed = f"sliders for {', '.join(others)} and {last}" if others else f"a slider for {last}"

    class Sliders(ipywidgets.interactive):  # type: ignore[misc]
        def __repr__(self) -> str:
            return f"Run the notebook to get the figure above with {listed}."

    kept = {name: ipywidgets.fixed(a.default) for name, a in arguments.items()}
    return Sliders(draw, **(kept | controls))


def _spaced(low: float, high: float, step: float = 1) -> list[float]:
    first, last, gap = (Fraction(str(number)) for number in (low, high, step))
    kind = int if first.denominator == gap.denominator == 1 else float
    return [kind(first + k * gap) for k in range((last - first) // gap + 1)]
