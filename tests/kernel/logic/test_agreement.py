"""The two ways to a verdict read a statement alike: by its normal form, and as typed on a model."""

from collections import Counter
from contextlib import suppress
from random import Random

from pacsym.kernel.errors import InputError, Undecided
from pacsym.kernel.language.sorts import signature
from pacsym.kernel.logic.meaning import Scope
from pacsym.kernel.models.judge import judge
from pacsym.syntax.reading import read_statement
from tests.kernel.logic.world import GIVEN, World, text_of


def findings(seed):
    """What the normal form says of a random claim in a random world, and what the judge says."""
    claim, world = text_of("C", 4, Random(seed)), World(seed)
    with suppress(InputError, Undecided, OverflowError):
        statement = read_statement(claim, GIVEN, syntax="plain")
        scope = Scope(names := signature(statement))
        defined = world.value(scope.everywhere(lambda inner: inner.defined(names.claim)))
        holds = world.value(scope.sentence(names.claim))
        found = "true" if holds else "false" if defined else "undefined"
        return claim, found, judge(statement, world.model(names.arguments))
    return None


def test_a_claim_has_the_same_truth_and_domain_in_both():
    counts = Counter()
    for claim, by_normal_form, by_judge in filter(None, map(findings, range(200))):
        assert by_normal_form == by_judge, claim
        counts[by_judge] += 1
    assert min(counts[finding] for finding in ("true", "false", "undefined")) > 10
