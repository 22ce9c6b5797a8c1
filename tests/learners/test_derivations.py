import pytest
import sympy

from pacsym import parse
from pacsym.theory import (
    decision_lists,
    delta_rule,
    integer_weights,
    mangasarian,
    set_cover,
    short_disjunctions,
)

# Each derivation, its last line, and which steps are (p)roved and which (c)ited.
DERIVATIONS = [
    (decision_lists.derivation, "delta", "ppp"),
    (decision_lists.long_terms_derivation, "delta", "ppp"),
    (decision_lists.lower_count_derivation, "(2*n/e)^n", "cp"),
    (set_cover.shrinking_derivation, "1", "ppp"),
    (short_disjunctions.derivation, "delta", "pppp"),
    (delta_rule.progress_derivation, "(u + 1)*beta", "pp"),
    (delta_rule.length_derivation, "(u + 1)*alpha", "pp"),
    (integer_weights.doubling_derivation, "2^(i + 1) - 1", "pp"),
    (integer_weights.derivation, integer_weights.lower_bound(), "ppp"),
    (mangasarian.zero_slack_derivation, "0", "pp"),
    (mangasarian.scaling_derivation, "1", "p"),
    (mangasarian.overlap_derivation, "2", "p"),
]


@pytest.mark.parametrize(("derive", "last", "standings"), DERIVATIONS)
def test_every_algebra_step_is_proved(derive, last, standings):
    derivation = derive()
    assert "".join(step.standing[0] for step in derivation.steps) == standings
    expected = parse(last) if isinstance(last, str) else last
    assert sympy.simplify(derivation.last - expected) == 0


def test_the_sample_sizes_are_the_ones_derived():
    n, k, a, t = sympy.symbols("n k a t")
    point = {"n": 7, "k": 2, "eps": 0.1, "delta": 0.05}
    meanings = {a: k * sympy.log(2 * n + 1), t: decision_lists.count_terms(7, 2)}
    for derive, size in [
        (decision_lists.derivation, decision_lists.sample_size()),
        (decision_lists.long_terms_derivation, decision_lists.sample_size(k=2)),
        (short_disjunctions.derivation, short_disjunctions.sample_size()),
    ]:
        derived = derive().given[-1].rhs.subs(meanings)
        assert float(derived.subs(point)) == pytest.approx(float(size.subs(point)))
