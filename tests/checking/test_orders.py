"""Claims with O, Omega and Theta, and forgeries of their certificates."""

import pytest

from pacsym import InputError, check, verify
from pacsym.checking.decide import decide
from pacsym.kernel.errors import Rejected
from pacsym.kernel.proof.order import demands
from pacsym.runtime import serving
from pacsym.syntax.plain import to_plain
from pacsym.syntax.reading import read_statement


@pytest.fixture(autouse=True)
def in_process(monkeypatch):
    monkeypatch.setattr(serving, "active", True)


@pytest.mark.parametrize(
    ("claim", "given", "status"),
    [
        ("3*m + 5 == Theta(m)", ["m >= 1"], "proved"),
        ("3*m + 5 == O(m)", ["m > 0"], "refuted"),
        ("3*m + 5 == O(m)", ["m -> oo"], "proved"),
        ("a*m == O(m)", ["m >= 1", "a >= 1"], "refuted"),
        ("a*m == O(m)", ["m >= 1", "a >= 1", "constant a"], "proved"),
        ("-m^2 == O(m)", ["m >= 1"], "refuted"),
        ("-m^2 <= O(m)", ["m >= 1"], "proved"),
        ("exp(x) <= 1 + x + O(x^2)", ["-1 <= x <= 1"], "proved"),
        ("m - 1 == Omega(m)", ["m >= 1"], "refuted"),
        ("log(m) == O(m)", ["m >= 0"], "undefined"),
        ("m^2 == O(m)", ["1 <= m <= 5", "m -> oo"], "unknown"),
        ("n == O(1)", ["n >= 2^m + m", "m >= 1", "m -> oo"], "unknown"),
        ("d*m == O(m)", ["1 <= d <= m", "m -> oo"], "proved"),
    ],
)
def test_verdicts_and_their_replay(claim, given, status):
    verdict = check(claim, given)
    assert verdict.status == status and repr(verdict)
    if status in ("proved", "refuted"):
        assert verify(verdict.certificate).status == status and verdict.explain()


@pytest.mark.parametrize(
    ("claim", "given"),
    [("O(m) == m", ()), ("m == O(O(m))", ()), ("m <= Omega(m)", ()), ("m == O(m)", "m -> 0")],
)
def test_a_claim_of_another_shape_is_refused(claim, given):
    with pytest.raises(InputError):
        check(claim, given)


@pytest.mark.parametrize(
    ("given", "evidence"),
    [
        ([], {"constant": "a", "starts": []}),
        ([], {"constant": "1", "starts": ["5"]}),
        (["m -> oo"], {"constant": "m", "starts": []}),
        (["m -> oo"], {"constant": "1", "starts": ["m + 1"]}),
        ([], {"pair": 0, "curve": {"m": "s"}, "starts": []}),
        ([], {"pair": 0, "curve": {"m": "s", "a": "M"}, "starts": []}),
        ([], {"pair": -1, "curve": {"m": "s", "a": "s"}, "starts": []}),
        ([], {"pair": 0, "curve": {"m": "s", "a": "1"}, "starts": ["s + 1"]}),
        (["constant a"], {"pair": 0, "curve": {"m": "1", "a": "s"}, "starts": []}),
        (["m -> oo"], {"pair": 0, "curve": {"m": "1/s", "a": "1"}, "starts": []}),
    ],
)
def test_evidence_that_breaks_a_side_condition_is_rejected(given, evidence):
    with pytest.raises(Rejected):
        demands(read_statement("a*m == O(m)", given), evidence)


def test_a_curve_must_meet_the_givens_be_whole_and_have_a_start():
    evidence = {"pair": 0, "curve": {"m": "1/s"}, "starts": ["log(-M)"]}
    _, statements = demands(read_statement("1 == O(m)", "m >= 1", "m"), evidence)
    claims = [to_plain(statement.claim) for statement in statements]
    assert claims[1:] == ["1/s >= 1", "floor(1/s) == 1/s", "0 + log(-M) == 0 + log(-M)"]


def test_a_bounded_variable_cannot_tend_to_infinity_and_the_reason_has_the_remedy():
    verdict = check("m == O(n)", ["1 <= m <= n", "m -> oo"])
    assert verdict.status == "unknown" and "m <= n, and m -> oo holds n fixed" in verdict.reason
    assert "without that given the claim is proved" in verdict.reason
    assert "is proved" not in check("n == O(m)", ["1 <= m <= n", "m -> oo"]).reason


def test_what_tends_to_infinity_must_be_free_to():
    evidence = {"constant": "n", "starts": []}
    _, statements = demands(read_statement("m == O(1)", ["1 <= m <= n", "m -> oo"]), evidence)
    verdicts = [decide(statement) for statement in statements]
    assert [verdict.status for verdict in verdicts] == [*["proved"] * 4, "refuted"]


def test_a_certificate_does_not_pass_for_another_claim():
    honest = check("3*m + 5 == O(m)", "m >= 1").certificate
    changes = [{"given": ["m > 0"]}, {"claim": "3*m + 5 == Theta(m)"}, {"proofs": []}]
    changes += [{"order": {"constant": constant, "starts": []}} for constant in ("1", "-8")]
    assert {verify(honest | change).status for change in changes} == {"rejected"}
