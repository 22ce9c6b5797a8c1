"""Why a relation sign was not checked. Each says what was seen, and not what the notes mean."""

from __future__ import annotations

from pacsym.syntax.latex.vocabulary import commands

NAMING = "it gives a name a value or a bound, and was not derived from earlier formulas"
SUPPOSED = "the words before it suppose it or ask for it"
DEFINITION = "its sign is that of a definition"
MODULAR = "it is followed by a modulus"
NEEDS_FACTS = "as read it does not hold of all values, and was not derived from earlier formulas"
OTHER_PARTS = "its sides differ in a part that was not read"
EQUATION = "it holds only of some values, as an equation to be solved does"
ROUNDED = "it holds up to rounding"
CUSTOM = "it may take q for 1 - p, or a factorial for Stirling's formula"
INFINITE = "infinity stands in it as a number"
UNPROVED = "no proof was found, and it may be a condition, not a claim"
PREMISE = "it is the premise of the next row"
UPPER_INDEX = "a superscript in it may be an index, not a power"
FALLING = "a range in it may count down"
NOT_REAL = "a letter in it may be a matrix, a vector or a complex number"
REUSED = "a letter in it may change its meaning"

_SIGNS = {
    commands("in notin subset subseteq supset supseteq"): "relations of sets are not checked",
    commands("to rightarrow longrightarrow mapsto"): "an arrow of a map or a limit is not checked",
    commands("gets leftarrow"): "an assignment is not checked",
    commands("approx simeq"): "an approximation is checked only where it ends in a number",
    (":=",): DEFINITION,
}


def for_fault(message: str) -> str:
    """The reader's refusal, without its advice on what to type, which is for `check`."""
    if "pass each formula" in message:
        return "a side is a list, or has a relation inside it"
    return message.partition(": ")[0]


def for_sign(sign: str) -> str:
    fitting = (reason for signs, reason in _SIGNS.items() if sign in signs)
    return next(fitting, f"the sign {sign} is not checked")
