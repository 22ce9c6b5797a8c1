"""How each function is spelt in LaTeX and in SymPy. Readers and printers take it from here."""

from __future__ import annotations

from typing import NamedTuple


class Spelling(NamedTuple):
    # What stands before the argument, or a pattern with a place `#` for each argument.
    latex: str
    # SymPy's name for it. Without one, it is an unevaluated stand-in there.
    sympy: str = ""
    # The commands that may stand before an argument with no brackets.
    prefixes: str = ""


SPELLINGS = {
    "exp": Spelling(r"\exp", "exp", "exp"),
    "log": Spelling(r"\ln", "log", "log ln"),
    "log2": Spelling(r"\log_{2}", "log2", "lg"),
    "sqrt": Spelling(r"\sqrt{#}", "sqrt", "surd"),
    "abs": Spelling(r"\lvert # \rvert", "Abs"),
    "floor": Spelling(r"\lfloor # \rfloor", "floor"),
    "ceil": Spelling(r"\lceil # \rceil", "ceiling"),
    "min": Spelling(r"\min", "Min"),
    "max": Spelling(r"\max", "Max"),
    "factorial": Spelling("#!", "factorial"),
    "gamma": Spelling(r"\Gamma", "gamma"),
    "binomial": Spelling(r"\binom{#}{#}", "binomial"),
    "lambertw": Spelling(r"\operatorname{W}", "LambertW"),
    "sinh": Spelling(r"\sinh", "sinh", "sinh"),
    "cosh": Spelling(r"\cosh", "cosh", "cosh"),
    "tanh": Spelling(r"\tanh", "tanh", "tanh"),
    "sin": Spelling(r"\sin", "sin", "sin"),
    "cos": Spelling(r"\cos", "cos", "cos"),
    "tan": Spelling(r"\tan", "tan", "tan"),
    "atan": Spelling(r"\arctan", "atan", "arctan atan"),
    "erf": Spelling(r"\operatorname{erf}", "erf"),
    "Phi": Spelling(r"\operatorname{\Phi}"),
    "harmonic": Spelling(r"\operatorname{harmonic}", "harmonic"),
    "kl": Spelling(r"\operatorname{kl}"),
    "entropy": Spelling(r"\operatorname{entropy}"),
}


def spelling(function: str) -> Spelling:
    return SPELLINGS.get(function) or Spelling(rf"\operatorname{{{function}}}")
