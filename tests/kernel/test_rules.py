"""For each side condition, an honest proof that replays and a forgery that breaks it."""

import pytest

from pacsym.kernel.errors import Rejected
from pacsym.kernel.proof.certificate import replay
from pacsym.kernel.proof.rules import RULES
from tests.kernel.forgeries import algebra, calculus, cones, functions, integers, logic

PAIRS = logic.PAIRS | algebra.PAIRS | calculus.PAIRS | integers.PAIRS | functions.PAIRS
PAIRS |= cones.PAIRS


@pytest.mark.parametrize("name", PAIRS)
def test_the_honest_proof_replays_and_the_forgery_does_not(name):
    honest, forged = (proof.certificate() for proof in PAIRS[name])
    replay(honest)
    assert name.split(":")[0] in {each["rule"] for each in honest["steps"]}
    with pytest.raises(Rejected):
        replay(forged)


def test_every_rule_has_a_forgery():
    assert {name.split(":")[0] for name in PAIRS} == set(RULES)
