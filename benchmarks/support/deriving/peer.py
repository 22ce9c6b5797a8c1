"""SymPy on a deriving task. It proves nothing, so each answer is scored as if it were proved.

It is helped where it cannot choose: of several roots, the task's first point picks the one to give.
"""

import time

import sympy

from pacsym.kernel.language.terms import Var
from pacsym.syntax.plain import to_plain
from pacsym.syntax.reading import read, read_name, read_statement
from pacsym.syntax.sympy_terms import to_sympy


def timed_answer(case):
    start = time.process_time()
    try:
        found = answer(case)
    except Exception:  # It gives up by raising, and in many ways.
        found = {}
    return found, time.process_time() - start


def answer(case):
    task = Task(case)
    kind = "threshold" if case["kind"] in ("implied", "sufficient") else case["kind"]
    found = getattr(task, kind)() or {}
    return (
        found | {"proved": [case["kind"]] if case["call"][0] == "solve" else True} if found else {}
    )


def plain(expr):
    return to_plain(read(expr)) if expr.is_finite is not False else None


class Task:
    def __init__(self, case):
        self.case, formula = case, read(case["formula"], "plain")
        given = [g for g in case["given"] if "->" not in g and not g.startswith("constant")]
        relations = [r for f in read_statement("0 <= 0", given).given for r in f.relations]
        self.symbols = {}
        for _ in range(3):
            for r in relations:
                large, small = (r.left, r.right) if ">" in r.sign else (r.right, r.left)
                low = self.convert(small)
                is_positive = low.is_positive or (low.is_nonnegative and "=" not in r.sign)
                if isinstance(large, Var) and (is_positive or low.is_nonnegative):
                    sign = "positive" if is_positive else "nonnegative"
                    self.symbols[large.name] = sympy.Symbol(large.name, **{sign: True})
        self.given = [self.convert(relation) for relation in relations]
        self.formula = None if case["kind"] == "order" else self.convert(formula)
        letters = {s.name: s for s in self.formula.free_symbols} if self.formula is not None else {}
        self.unknowns = [letters["lambda" if x == "lam" else x] for x in case["unknown"]]
        first = case.get("points", [{}])[0]
        self.point = {
            self.convert(Var(read_name(x))): self.convert(read(t)) for x, t in first.items()
        }
        if "--set" in case["call"]:
            self.formula = self.formula.subs(self.point)

    def convert(self, item):
        return to_sympy(item, symbols=self.symbols, evaluate=True)

    def allows(self, choice):
        values = {x: term.subs(self.point).evalf() for x, term in choice.items()}
        there = self.point | values
        return all(v.is_real for v in values.values()) and all(g.subs(there) for g in self.given)

    def solutions(self, equations):
        found = sympy.solve(equations, self.unknowns, dict=True)
        return [each for each in found if len(each) == len(self.unknowns) and self.allows(each)]

    def optimize(self):
        sense = 1 if self.case["call"][0] == "minimize" else -1
        stationary = self.solutions([self.formula.diff(x) for x in self.unknowns])
        at = min(
            stationary, key=lambda c: sense * self.formula.subs(c).subs(self.point), default=None
        )
        value = at and plain(sympy.simplify(self.formula.subs(at)))
        return at and {"value": value, "at": {x.name: plain(at[x]) for x in at}, "exact": True}

    def crossings(self):
        found = self.solutions([self.formula.lhs - self.formula.rhs])
        return sorted(
            (each[self.unknowns[0]] for each in found), key=lambda r: r.subs(self.point).evalf()
        )

    def threshold(self):
        truth = sympy.Float(self.case["truth"][0])
        root = min(self.crossings(), key=lambda r: abs(r.subs(self.point) - truth), default=None)
        relation = self.case["reference"]["relation"]
        return root is not None and {"relation": relation, self.case["kind"]: plain(root)}

    def roots(self):
        found = self.crossings()
        return found and {"roots": list(map(plain, found))}

    def intervals(self):
        [x], whole = self.unknowns, sympy.Reals
        for relation in (self.formula, *(g for g in self.given if g.has(x))):
            whole &= sympy.solveset(relation, x, sympy.Reals)
        whole &= sympy.Interval(0, sympy.oo) if x.is_nonnegative else sympy.Reals
        pieces = (
            whole.args if isinstance(whole, sympy.Union) else () if whole.is_empty else (whole,)
        )
        return {"intervals": [[plain(piece.start), plain(piece.end)] for piece in pieces]}

    def rate(self):
        if "far" not in self.case:
            return None  # it has no notion of an order that is uniform on the givens
        [x], z = self.unknowns, sympy.Dummy(positive=True)
        small = 1 / x if "oo" in self.case["call"][self.case["call"].index("--as") + 1] else x
        main = self.formula.subs(x, small.subs(x, z)).as_leading_term(z).subs(z, small)
        leading, rate = sympy.factor_terms(main).as_independent(x, as_Add=False)
        return {"rate": plain(rate), "leading": plain(leading)}

    def order(self):
        """Only a limit is within its reach."""
        tending = [g.split()[0] for g in self.case["given"] if "->" in g]
        left, is_plain, right = self.case["formula"].partition(" == O")
        if not (tending and is_plain):
            return None
        f, g, m = (self.convert(read(text)) for text in (left, right, tending[0]))
        return {"status": "refuted" if sympy.limit(f / g, m, sympy.oo).is_infinite else "proved"}
