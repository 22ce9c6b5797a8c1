"""The SMT solvers z3 and cvc5 as peers."""

import importlib.metadata
import math
import re
from fractions import Fraction
from functools import partial

from .common import APPLY, Inexpressible


class SmtScript:
    """SMT-LIB text that is satisfiable exactly when the claim has a counterexample.

    Roots and logarithms become fresh variables with defining equations.  A power whose
    exponent is not a simple fraction becomes exp(b*log(a)), which presumes a > 0.
    """

    def __init__(self, problem, transcendental, integers):
        self.transcendental, self.integers = transcendental, integers
        self.lines, self.fresh, self.functions = [], {}, problem.functions
        for name in problem.names:
            self.lines.append(f"(declare-const v_{name} {'Int' if name in integers else 'Real'})")
        for relation in problem.given:
            self.lines.append(f"(assert {self.term(relation)})")
        self.lines.append(f"(assert (not {self.term(('and', *problem.claim))}))")
        self.text = "\n".join(self.lines)

    def define(self, condition):
        """A fresh real y with the given condition, in which {y} stands for it."""
        if condition not in self.fresh:
            y = self.fresh[condition] = f"y_{len(self.fresh)}"
            self.lines += [f"(declare-const {y} Real)", f"(assert {condition.format(y=y)})"]
        return self.fresh[condition]

    def term(self, term):
        if isinstance(term, Fraction):
            size = f"(/ {abs(term.numerator)}.0 {term.denominator}.0)"
            return f"(- {size})" if term < 0 else size
        if isinstance(term, str) and term not in ("e", "pi"):
            return f"(to_real v_{term})" if term in self.integers else f"v_{term}"
        head, *args = (term,) if isinstance(term, str) else term
        if head == "all":
            known, body = len(self.fresh), self.term(args[1])
            if len(self.fresh) > known:
                raise Inexpressible("a root or a logarithm under a quantifier")
            return f"(forall ((v_{args[0]} Real)) {body})"
        if head == "^":
            return self.power(*args)
        if head in ("min", "max") and len(args) > 2:
            return self.term((head, args[0], (head, *args[1:])))
        if head == "sqrt":
            return self.power(args[0], Fraction(1, 2))
        if head == "binomial" and isinstance(args[1], Fraction):
            factors = [("-", args[0], Fraction(i)) for i in range(int(args[1]))]
            return self.term(
                ("*", Fraction(1, math.factorial(len(factors))), Fraction(1), *factors)
            )
        if head in ("sum", "binomial", "factorial", "gamma", "lambertw", "integral"):
            raise Inexpressible(head)
        args = [self.term(arg) for arg in args]
        if head in self.functions:
            declaration = f"(declare-fun f_{head} ({'Real ' * len(args)}) Real)"
            self.lines += [declaration] * (declaration not in self.lines)
            return f"(f_{head} {' '.join(args)})"
        if head in ("and", "=>"):
            return f"({head} true {' '.join(args)})"
        if head in APPLY:
            return f"({'=' if head == '==' else head} {' '.join(args)})"
        algebraic = {
            "!=": "(distinct {0} {1})",
            "abs": "(ite (< {0} 0.0) (- {0}) {0})",
            "min": "(ite (< {0} {1}) {0} {1})",
            "max": "(ite (< {0} {1}) {1} {0})",
            "floor": "(to_real (to_int {0}))",
            "ceil": "(- (to_real (to_int (- {0}))))",
        }
        if head in algebraic:
            return algebraic[head].format(*args)
        if not self.transcendental:
            raise Inexpressible(head)
        if head == "log":
            return self.define(f"(= (exp {{y}}) {args[0]})")
        if head == "log2":
            return f"(/ {self.term(('log', term[1]))} {self.term(('log', Fraction(2)))})"
        templates = {
            **{name: f"({name} {{0}})" for name in ("sin", "cos", "tan")},
            "atan": "(arctan {0})",
            "e": "(exp 1.0)",
            "pi": "real.pi",
            "exp": "(exp {0})",
            "cosh": "(/ (+ (exp {0}) (exp (- {0}))) 2.0)",
            "sinh": "(/ (- (exp {0}) (exp (- {0}))) 2.0)",
            "tanh": "(/ (- (exp (* 2.0 {0})) 1.0) (+ (exp (* 2.0 {0})) 1.0))",
        }
        if head not in templates:
            raise Inexpressible(head)
        return templates[head].format(*args)

    def power(self, base, exponent):
        if not isinstance(exponent, Fraction) or exponent.denominator > 20:
            return self.term(("exp", exponent if base == "e" else ("*", exponent, ("log", base))))

        def product(factor, count):
            return f"(* 1.0 1.0 {' '.join([factor] * count)})"

        root = self.term(base)
        if exponent.denominator > 1:
            root = self.define(
                f"(and (>= {{y}} 0.0) (= {product('{y}', exponent.denominator)} {root}))"
            )
        value = product(root, abs(exponent.numerator))
        return f"(/ 1.0 {value})" if exponent < 0 else value


class SmtPeer:
    """Try the real relaxation first (only its unsat counts), then the exact problem."""

    transcendental = False

    def attempts(self, problem):
        exact = SmtScript(problem, self.transcendental, problem.integers).text
        steps = [("exact", partial(self.decide, exact, "refuted"))]
        if problem.integers:
            relaxed = SmtScript(problem, self.transcendental, set()).text
            steps.insert(0, ("relaxed", partial(self.decide, relaxed, "unknown")))
        return steps

    def decide(self, script, when_sat):
        return {"unsat": "proved", "sat": when_sat}.get(self.check(script), "unknown")


class Z3Peer(SmtPeer):
    def __init__(self):
        import z3

        self.z3, self.version = z3, z3.get_version_string()

    def check(self, script):
        solver = self.z3.Solver()
        solver.from_string(script)
        return str(solver.check())


class Cvc5Peer(SmtPeer):
    transcendental = True

    def __init__(self):
        import cvc5

        self.cvc5, self.version = cvc5, importlib.metadata.version("cvc5")

    def check(self, script):
        solver = self.cvc5.Solver(self.cvc5.TermManager())
        if any(word in script for word in ("Int", "to_int", "declare-fun")):
            logic = "ALL"
        else:
            logic = (
                "QF_NRAT" if re.search(r"\((exp|sin|cos|tan|arctan) |real.pi", script) else "QF_NRA"
            )
        parser = self.cvc5.InputParser(solver)
        parser.setStringInput(
            self.cvc5.InputLanguage.SMT_LIB_2_6, f"(set-logic {logic})\n{script}", "case"
        )
        while not (command := parser.nextCommand()).isNull():
            command.invoke(solver, parser.getSymbolManager())
        return str(solver.checkSat())
