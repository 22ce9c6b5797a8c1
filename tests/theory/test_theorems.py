"""The package's derivations of whole theorems, and what a chain about numbers borrows of them."""

import pytest

from pacsym import Derivation, verify
from pacsym.theory import (
    agnostic,
    ball,
    delta_rule,
    double_sample,
    finite_class,
    hoeffding,
    lower_bounds,
    main_theorem,
    occam,
    sauer,
    set_cover,
)
from pacsym.theory.summaries import SUMMARIES

# Each with the end of its claim.
THEOREMS = [
    (finite_class.derivation, "< delta"),
    (occam.derivation, "<= delta"),
    (hoeffding.lemma_derivation, "s^2*(b - a)^2/8)"),
    (hoeffding.derivation, "exp(-2*d^2/V)"),
    (agnostic.derivation, "<= delta"),
    (ball.derivation, "pi^(n/2)/gamma(n/2 + 1)"),
    (delta_rule.derivation, "alpha*norm(u)^2/beta^2"),
    (set_cover.derivation, "card(C)*harmonic(card(U))"),
    (lower_bounds.confidence_derivation, "> delta"),
    (lower_bounds.dimension_derivation, "(eps*(1 - delta) + delta))"),
    (double_sample.chebyshev_derivation, "< 1/2"),
    (double_sample.derivation, "2*G*2^(-eps*m/2)"),
    (sauer.derivation, "k, 0, d)"),
    (main_theorem.derivation, "<= delta"),
    (main_theorem.necessity_derivation, ">= d/8"),
]


@pytest.mark.parametrize(("derive", "end"), THEOREMS)
def test_a_theorem_is_proved_with_nothing_cited(derive, end):
    derivation = derive()
    assert derivation.standing == "proved" and not derivation.provisos
    assert derivation.certificate["claim"].endswith(end)


def test_a_theorem_s_certificate_replays():
    assert verify(finite_class.derivation().certificate).status == "proved"


def test_a_chain_over_quantities_borrows_the_summary_and_says_so():
    given = ["0 < eps <= 1/4", "0 <= failure <= delta <= 1/4", "d >= 1", "m >= 0"]
    chain = Derivation("m", given, quantities={"failure": r"\Pr[\text{failure}]"})
    bound = lower_bounds.dimension_derivation()
    chain.step(">=", "d*(1 - 2*(eps*(1-delta) + delta))", using=[bound]).step(">=", "d/8")
    assert chain.standing == "cited" and chain.certificate is None
    assert "cited: lower bound from dimension" in chain.rests_on


@pytest.mark.parametrize("name", SUMMARIES)
def test_a_summary_is_never_shown_as_proved(name):
    assert SUMMARIES[name].derivation(name).standing == "cited"
