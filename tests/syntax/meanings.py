"""Whether two statements in plain syntax say the same, up to the order of sums and products."""

from pacsym import InputError
from pacsym.kernel.language.parser import declared_functions, parse
from pacsym.kernel.language.terms import App, Num, Var


def same_meaning(read, meant):
    try:
        return _statement(read) == _statement(meant)
    except InputError:  # What was meant is outside the language, so no reading is right.
        return False


def _statement(texts):
    functions = declared_functions(texts)
    claim, *given = (_form(parse(text, functions).condition) for text in texts)
    return claim, sorted(given)


def _form(term):
    if isinstance(term, Num | Var):
        return str(term.value if isinstance(term, Num) else term.name)
    if term.op in ("mul", "div", "neg"):
        factors = sorted(_factors(term, 1))
        sign = "-" * (factors.count("-") % 2)
        return f"{sign}({' '.join(f for f in factors if f not in ('-', '1^1'))})"
    return f"{term.op}({', '.join(map(_form, term.args))})"


def _factors(term, power):
    match term:
        case App("neg", (inner,)):
            return ["-", *_factors(inner, power)]
        case App("mul" | "div" as op, (left, right)):
            return _factors(left, power) + _factors(right, power if op == "mul" else -power)
    return [f"{_form(term)}^{power}"]
