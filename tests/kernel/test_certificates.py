"""The files in format1/ were written by the first release. Every later one must replay them."""

import json
import random
from collections import Counter
from pathlib import Path

import pytest

from pacsym.kernel import limits
from pacsym.kernel.errors import InputError, Rejected
from pacsym.kernel.language.functions import GAMMA
from pacsym.kernel.proof.axioms import AXIOMS
from pacsym.kernel.proof.certificate import replay, statement_of
from pacsym.kernel.proof.rules import RULES, RULES_SINCE_FORMAT_2
from tests.kernel.forging import CLAIM, EVIDENT, Proof, step
from tests.kernel.oracle import random_term

STORED = {
    path.stem: json.loads(path.read_text(encoding="utf-8"))
    for path in sorted((Path(__file__).parent / "format1").glob("*.json"))
}


@pytest.mark.parametrize("name", STORED)
def test_a_stored_certificate_replays(name):
    theorem = replay(STORED[name])
    assert theorem.statement == statement_of(STORED[name])
    assert theorem.vacuous == (name == "vacuous")
    assert bool(theorem.axioms) == name.startswith("axiom")


def test_the_stored_certificates_cover_every_rule_and_axiom():
    assert {each["rule"] for stored in STORED.values() for each in stored["steps"]} == set(
        RULES
    ) - set(RULES_SINCE_FORMAT_2)
    axioms = {name for stored in STORED.values() for name in replay(stored).axioms}
    assert axioms == {*AXIOMS, GAMMA}


@pytest.mark.parametrize("name", STORED)
def test_every_step_is_needed_and_no_more_are_allowed(name):
    steps = STORED[name]["steps"]
    for changed in [*(steps[:end] for end in range(len(steps))), [*steps, EVIDENT]]:
        with pytest.raises(Rejected):
            replay({**STORED[name], "steps": changed})


@pytest.mark.parametrize(
    ("name", "field", "changed"),
    [
        ("monotone", "claim", "exp(x) > 1 + x"),
        ("monotone", "claim", "exp(x) <= 1 + x"),
        ("monotone", "claim", "exp(x) >= 1 + x + 1e-999"),
        ("monotone", "claim", "exp(x) >= 1 + 1.000001*x"),
        ("monotone", "claim", "exp(x) >= 1 + x + 0/x"),
        ("monotone", "claim", "exp(x) >= 1 + x >= 2"),
        ("monotone", "claim", "exp(y) >= 1 + x"),
        ("concave", "claim", "exp(x) <= 1 + 1.718*x"),
        ("concave", "given", ["0 <= x <= 2"]),
        ("concave", "given", ["-1e-99 <= x <= 1"]),
        ("concave", "given", []),
        ("limit", "given", ["0 <= x <= 1/4"]),
        ("induct", "integers", []),
        ("induct", "integers", ["m"]),
        ("instance", "integers", []),
        ("vacuous", "given", ["x > 1", "x < 2"]),
    ],
)
def test_a_changed_statement_is_rejected(name, field, changed):
    with pytest.raises(Rejected):
        replay({**STORED[name], field: changed})


def test_the_axioms_of_a_lemma_are_listed():
    steps = [step("instance", lemma="W", values={"x": "y"}), CLAIM]
    lemmas = {"W": STORED["axiom-lambert-0"]}
    proof = Proof("lambertw(y)*exp(lambertw(y)) == y", "-1/4 < y < 0", steps, lemmas=lemmas)
    theorem = replay(proof.certificate())
    assert (theorem.axioms, theorem.lemmas) == (("Lambert W, branch 0",), ("W",))


def test_a_lemma_cannot_cite_itself():
    steps = [step("instance", lemma="itself", values={}), EVIDENT]
    circle = {"format": 1, "claim": "0 > 1", "given": [], "integers": [], "steps": steps}
    with pytest.raises(Rejected, match="cannot be the lemma"):
        replay({**circle, "lemmas": {"itself": circle}})
    nested = circle
    for _ in range(30):
        nested = {**circle, "lemmas": {"itself": nested}}
    with pytest.raises(InputError, match="nests lemmas"):
        replay(nested)
    circle["lemmas"] = {"itself": circle}
    with pytest.raises(InputError, match="cannot contain itself"):
        replay(circle)


@pytest.mark.parametrize(
    ("field", "changed", "message"),
    [
        ("format", 3, '"format" is not 1'),
        ("format", True, '"format" is not 1'),
        ("claim", None, '"claim" must be text'),
        ("claim", "x", "has no relation"),
        ("given", "x > 0", '"given" must be a list'),
        ("integers", ["2"], "not the name of a variable"),
        ("lemmas", [], '"lemmas" must be an object'),
        ("lemmas", {"a": 1}, "a certificate must be an object"),
        ("steps", {}, '"steps" must be a list'),
        ("steps", ["claim"], "step 1 must be an object"),
        ("steps", [step("trust")], "unknown rule, 'trust'"),
        ("steps", [step("given")], "takes the fields"),
        ("steps", [step("claim", goal="1")], "takes the fields"),
        ("steps", [step("given", position=0.0)], "must be an integer"),
        ("steps", [step("add", term="1", strict=1)], "must be true or false"),
        ("steps", [EVIDENT] * (limits.CERTIFICATE_STEPS + 1), "has more than"),
    ],
)
def test_a_malformed_certificate_is_an_input_error(field, changed, message):
    with pytest.raises(InputError, match=message):
        replay({**STORED["monotone"], field: changed})


@pytest.mark.parametrize(
    "term", ["1/0", "1/x", "0^(-1)", "(-1)^(1/2)", "sqrt(x)", "max(x, 1)", "e"]
)
def test_a_term_in_a_step_must_be_in_normal_form(term):
    with pytest.raises(Rejected, match="not in normal form"):
        replay({**STORED["monotone"], "steps": [step("cases", term=term)]})


GROWTH = [step("let", name=f"x{i + 2}", term=f"x{i}*x{i + 1}") for i in range(60)]
PRODUCT = step("multiply", terms=["1e4000"] * 300, powers=[64] * 300)
NESTED = "sum(sum(sum(sum(sum(a*b*c*d*f, a, 1, 64), b, 1, 64), c, 1, 64), d, 1, 64), f, 1, 64)"
TOWER = "(" * 6 + "x" + "^1e4000)" * 6


@pytest.mark.parametrize(
    "proof",
    [
        Proof("x0 < 0", "x0 > 3; x1 > 3", [*GROWTH, CLAIM]),
        Proof("x > 0", "", [PRODUCT]),
        Proof("gamma(499 + 1e-4000) < 0"),
        Proof(f"{NESTED} < 0"),
        Proof(f"{TOWER} < 0"),
    ],
    ids=["bounds", "product", "gamma", "sums", "exponent"],
)
def test_a_short_certificate_cannot_ask_for_endless_work(proof):
    with pytest.raises(Rejected, match="too long|too many terms"):
        replay(proof.certificate())


@pytest.mark.parametrize("claim", ["abs((x^1e3000)^1e3000 - x) < 0", "5^(1e4000/3) < 2^(1/3)"])
def test_a_long_number_inside_a_proof_is_not_blamed_on_the_input(claim):
    with pytest.raises(Rejected, match="not evident"):
        replay(Proof(claim).certificate())


def test_a_rejection_abridges_a_long_goal():
    with pytest.raises(Rejected, match=r"^step 2 \(evident\): .* > 0 is not evident$") as caught:
        replay(Proof("1e4000*x > 1e3000*y").certificate())
    assert len(str(caught.value)) < 500


def places(container):
    for key in list(container) if isinstance(container, dict) else range(len(container)):
        yield container, key
        if isinstance(container[key], dict | list):
            yield from places(container[key])


def damaged(rng):
    certificate, donor = (json.loads(json.dumps(c)) for c in rng.sample([*STORED.values()], 2))
    for _ in range(rng.randint(1, 2)):
        container, key = rng.choice(list(places(certificate)))
        gifts = [there[place] for there, place in places(donor)]
        alike = [gift for gift in gifts if type(gift) is type(container[key])]
        junk = [None, -1, 0, 1.5, 10**30, True, "", "0", [], {}, random_term(rng, 2)]
        container[key] = json.loads(json.dumps(rng.choice(rng.choice([junk, alike or junk]))))
    return certificate


def test_a_damaged_certificate_raises_only_the_two_expected_errors(seed=1, count=1000):
    rng, outcomes = random.Random(seed), Counter()
    for _ in range(count):
        try:
            replay(damaged(rng))
        except (InputError, Rejected) as error:
            outcomes[type(error)] += 1
    assert min(outcomes[InputError], outcomes[Rejected]) > count / 20


def test_a_lemma_that_replayed_once_is_not_trusted_after_it_changes():
    lemma = {"format": 1, "claim": "1 > 0", "given": [], "integers": []}
    lemma["steps"] = [step("claim"), EVIDENT]
    whole = {**lemma, "lemmas": {"one": lemma}}
    assert replay(whole).lemmas == ("one",)
    lemma["claim"] = "0 > 1"
    with pytest.raises(Rejected):
        replay(whole)
