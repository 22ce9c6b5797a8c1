"""The judge against the search's own evaluator, on random models of many statements.

The two were written apart: one is exact and reads the model, one is floating point on a tape.
"""

import json
import os
import random
from collections import Counter
from contextlib import suppress
from pathlib import Path

from pacsym.kernel.errors import Undecided
from pacsym.kernel.language.sorts import signature
from pacsym.kernel.models.judge import judge
from pacsym.kernel.numeric.numbers import OutsideDomain
from pacsym.search.models import Prover
from pacsym.search.models.extract import Extraction
from pacsym.search.models.ground import Ground
from pacsym.search.models.shapes import Survey
from pacsym.search.models.sizes import Sizes
from pacsym.search.models.tape import Tape, Unfit
from pacsym.search.models.walk import Walk
from pacsym.search.refute.estimate import Budget, Exhausted
from pacsym.syntax.reading import read_statement

CASES = Path(__file__).parents[1] / "cases"
FILES = ("steps", "theorems", "false-steps", "more-false-steps")
ROUNDS = int(os.environ.get("PACSYM_MODEL_ROUNDS", "1"))


def random_model(statement, rng):
    """A model that seems to meet the givens, the claim's margin there, and if that is exact."""
    survey, budget = Survey(signature(statement), statement.integers), Budget(150_000)
    with suppress(Unfit, Exhausted, Undecided, OutsideDomain):
        shape = survey.shape(rng, rng.randint(0, 3))
        Sizes(survey, budget, rng).fit(shape)
        ground = Ground(tape := Tape(budget, 3000), survey, shape)
        ground.run()
        walk = Walk(tape, rng, [])
        walk.heat = rng.randint(0, 2)
        if state := walk.settle(walk.start(), set()):
            is_exact = not (tape.rough or survey.endless or "oo" in repr(statement))
            is_exact = is_exact and not any(op in repr(statement) for op in ("Reals", "interval"))
            return Extraction(ground, state, {}).model(True, 40), state[tape.claim], is_exact
    return None


def test_the_judge_agrees_with_floats_and_refutes_nothing_true():
    rng, findings, faults = random.Random(0), Counter(), []
    for name in FILES:
        for line in (CASES / f"{name}.jsonl").read_text().splitlines()[:: 3 if ROUNDS == 1 else 1]:
            case = json.loads(line)
            statement = read_statement(case["claim"], case["given"], case["integers"], "plain")
            for _ in range(ROUNDS):
                if not (drawn := random_model(statement, rng)):
                    continue
                model, margin, is_exact = drawn
                if not is_exact and case["expect"] != "proved":
                    continue
                findings[finding := judge(statement, model, Prover())] += 1
                seems = "undefined" if margin != margin else "true" if margin > 0 else "false"
                fails = finding in ("false", "undefined")
                differs = is_exact and (fails or finding == "true") and finding != seems
                if differs or (fails and case["expect"] == "proved"):
                    faults.append((case["id"], finding, margin, model))
    print(dict(findings))
    assert not faults
    assert findings["true"] > 50 and findings["false"] > 8
