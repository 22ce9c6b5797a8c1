import pytest

from pacsym import InputError
from pacsym.theory import mark, sliders

SEEN = ("(1 - p)^m <= 0.05", ["1/4 <= p < 1", "m >= ?"])
ENOUGH = ("C*exp(-eps*m) <= delta", ["C >= 1", "0 < eps < 1", "0 < delta < 1", "m >= ?"])


@pytest.mark.parametrize(
    ("answer", "status"), [(10, "wrong"), (11, "right"), ("22/2", "right"), (12, "not the best")]
)
def test_only_the_least_whole_number_is_right(answer, status):
    result = mark(answer, *SEEN, whole="least")
    assert (result.status, bool(result)) == (status, status == "right")


@pytest.mark.parametrize(
    ("answer", "status"),
    [
        ("log(C)/eps", "wrong"),
        ("log(C/delta)/eps", "right"),
        ("(ln(C) - ln(delta))/eps", "right"),
        ("log(2*C/delta)/eps", "not the best"),
        ("m + 1", "wrong"),
    ],
)
def test_a_formula_is_right_only_with_nothing_to_spare(answer, status):
    assert mark(answer, *ENOUGH).status == status


def test_the_blank_may_stand_at_either_end_of_a_chain():
    assert mark("1/2", "1/x <= 2", "? <= x <= 5").status == "right"
    assert mark("1/2", "x^2 <= 1/4", "0 <= x <= ?").status == "right"
    assert mark("1/3", "x^2 <= 1/4", "0 <= x <= ?").status == "not the best"


def test_a_wrong_answer_shows_its_counterexample_and_no_repair():
    result = mark(8, *SEEN, whole="least")
    assert "refuted" in repr(result) and "Refuted" in result._repr_markdown_()
    assert "_repairs" not in vars(result.verdict)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: mark(10.5, *SEEN, whole="least"), "integer"),
        (lambda: mark("m", *SEEN, whole="least"), "whole number"),
        (lambda: mark(1, *SEEN, whole="best"), "'least' or 'largest'"),
        (lambda: mark("log(N)/eps", *ENOUGH), "it has N"),
        (lambda: mark("x^2", "x^2 <= ?", "0 <= x <= 1", letters=""), "is a number"),
        (lambda: mark(1, "x <= x"), "where the answer goes"),
    ],
)
def test_an_answer_of_the_wrong_kind_is_refused(call, message):
    with pytest.raises(InputError, match=message):
        call()


def test_sliders_start_at_the_defaults_and_describe_themselves():
    def draw(eps=0.125, delta=1e-9, colour="red"): ...

    widget = sliders(draw, eps=(0.1, 0.3, 0.1), delta=[0.01, 0.1])
    eps, delta = widget.children[:2]
    assert [value for _, value in eps.options] == [0.1, 0.125, 0.2, 0.3]
    assert (eps.value, eps.index, delta.options[delta.index]) == (0.125, 1, ("1e-09", 1e-9))
    assert repr(widget) == "Run the notebook to get the figure above with sliders for ε and δ."
    with pytest.raises(InputError, match="argument beta"):
        sliders(draw, beta=(0, 1))
