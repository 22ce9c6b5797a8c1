"""Equal normal forms are one object, and unequal ones never are."""

import copy
import pickle

from flint import fmpq

from pacsym.kernel.normal.factors import factor
from pacsym.kernel.normal.poly import Poly
from pacsym.kernel.proof.certificate import read_poly

X, Y = Poly.variable("x"), Poly.variable("y")


def test_a_sum_is_the_same_however_it_was_made():
    made = (X + Y) * (X - Y)
    assert made is read_poly("x^2 - y^2") is Poly(dict(reversed(made.terms.items())))
    assert made is pickle.loads(pickle.dumps(made)) is copy.deepcopy(made)
    assert X - X is Poly({(): fmpq(0)}) is Poly({})


def test_sums_that_differ_only_in_a_coefficient_stay_apart():
    scales = [fmpq(p, q) for p, q in [(1, 2), (2, 1), (1, 3), (-1, 1), (-2, 1), (2**61, 1), (1, 1)]]
    assert len({X * a + Y * b for a in scales for b in scales}) == len(scales) ** 2


def test_the_caller_cannot_change_a_sum_through_its_dict():
    terms = {(): fmpq(987_654_321, 7)}
    made = Poly(terms)
    terms.clear()
    assert made.terms == {(): fmpq(987_654_321, 7)}


def test_a_lone_power_does_not_hide_a_factor():
    assert {f for f, _ in factor(X**2 - 1)[1]} == {X - 1, X + 1}
    assert factor(X * Y**2 - 1)[1] == ((X * Y**2 - 1, 1),)
