"""Certificates from short scripts, for honest proofs and forged ones alike."""

from contextlib import suppress
from dataclasses import dataclass, field, replace

from pacsym.kernel.errors import Rejected
from pacsym.kernel.proof.certificate import read_argument, statement_of, walk
from pacsym.kernel.proof.rules import RULES, opening


def step(rule, **fields):
    return {"rule": rule, **fields}


def have(term, sign=">="):
    return step("have", term=term, sign=sign)


def cases(term):
    return step("cases", term=term)


def add(term, strict=False):
    return step("add", term=term, strict=strict)


def multiply(*factors):
    return step("multiply", terms=list(factors[::2]), powers=list(factors[1::2]))


def instance(lemma, **values):
    return step("instance", lemma=lemma, values=values)


def monotone(start, *ends, direction=1, strict=False, name="x"):
    fields = {"start": start, "ends": list(ends), "direction": direction, "strict": strict}
    return step("monotone", name=name, **fields)


def limit(*ends, strict=False):
    return step("limit", name="x", ends=list(ends), strict=strict)


def concave(start, end):
    return step("concave", name="x", start=start, end=end)


def induct(start, *ends, direction=1):
    return step("induct", name="n", start=start, ends=list(ends), direction=direction)


def put(atom, term):
    return step("replace", atom=atom, term=term)


def termwise(atom):
    return step("termwise", atom=atom)


def split(atom, term):
    return step("split_sum", atom=atom, term=term)


CLAIM, EVIDENT, BOTH, SIMPLIFY = map(step, ("claim", "evident", "both", "simplify"))


@dataclass(frozen=True)
class Proof:
    """A statement, with its givens set apart by semicolons, and the steps that are not routine."""

    claim: str
    given: str = ""
    steps: tuple = ()
    integers: str = ""
    lemmas: dict = field(default_factory=dict)
    format: int = 1
    given_rule: str = "given"

    def certificate(self):
        """Take in the givens, then give the next step to each goal that is not evident.

        The steps follow the goals that the kernel really leaves. So if it forgot a condition, the
        forgery that breaks this condition would come out complete, and would replay.
        """
        steps = []
        result = {
            "format": self.format,
            "claim": self.claim,
            "given": [text.strip() for text in self.given.split(";") if text],
            "integers": self.integers.split(),
            **({"lemmas": self.lemmas} if self.lemmas else {}),
            "steps": steps,
        }
        statement = statement_of(result)
        count = sum(len(formula.signs) for formula in statement.given)
        script = [step(self.given_rule, position=position) for position in range(count)]
        script += self.steps if CLAIM in self.steps else [CLAIM, *self.steps]
        lemmas = {name: statement_of(lemma) for name, lemma in self.lemmas.items()}
        goals, inferences = [opening(statement)], walk(result, lemmas)
        with suppress(Rejected):
            while goals:
                goal = goals.pop()
                routine = goal.context.knows(goal.poly, goal.sign) or not script
                steps.append(EVIDENT if routine else script.pop(0))
                if self.format == 2:
                    steps[-1] = _with_leaves(steps[-1], goal, lemmas)
                goals += reversed(next(inferences).premises)
        return result


def _with_leaves(written, goal, lemmas):
    premises = []
    with suppress(Rejected):
        args = {k: read_argument(k, v, lemmas, False) for k, v in written.items() if k != "rule"}
        premises = RULES[written["rule"]](goal, **args)
    return written | {"leaves": list(map(str, premises))}


class Pairs(dict):
    """By name, an honest proof and a forgery of it. A name starts with the rule that it tests."""

    def add(self, name, honest, **changes):
        assert name not in self
        self[name] = honest, replace(honest, **changes)
