"""The lemma library is current, and its matcher finds lemmas by shape."""

import importlib.util
import subprocess
import sys
from pathlib import Path

import pytest

from pacsym.kernel.language.parser import parse_formula, parse_term
from pacsym.kernel.language.terms import Statement, Var
from pacsym.library.matching import matches
from pacsym.library.store import lemmas, stated
from pacsym.search.prove.forms import builder
from pacsym.search.prove.preamble import context_of

_SPEC = importlib.util.spec_from_file_location(
    "build_library", Path(__file__).parents[2] / "tools" / "build_library.py"
)
build = importlib.util.module_from_spec(_SPEC)
_SPEC.loader.exec_module(build)
SOURCES = {name: (topic, fields) for topic, name, fields in build.sources()}


def statement(claim, *given, integers=""):
    return Statement(parse_formula(claim), tuple(map(parse_formula, given)), tuple(integers))


def found(term, *given, integers=""):
    make = builder(context_of(statement(f"{term} > 0", *given, integers=integers)))
    return [
        (match.lemma.name, {name: value.text for name, value in match.values.items()})
        for match in matches(make.term(parse_term(term), {}), make)
    ]


def test_the_index_lists_the_topics_lemmas():
    assert list(lemmas()) == list(SOURCES), "run tools/build_library.py"


@pytest.mark.parametrize("name", SOURCES)
def test_a_lemma_is_current_and_replays(name):
    assert {"name": name} | build.index_row(*SOURCES[name]) == {
        field: getattr(lemmas()[name], field) for field in lemmas()[name].__dataclass_fields__
    }
    assert build.stands(name)


def test_letters_and_order_do_not_matter():
    seen = found("3*sum(binomial(1 + 2*d, j), j, 0, i)", "1 <= i <= d", integers="di")
    assert ("Sauer's bound", {"m": "1 + 2*d", "d": "i"}) in seen


def test_a_binomial_is_seen_in_its_factorials():
    seen = found("factorial(a + b)/factorial(a)/factorial(b)", "a > 0", "b > 0", integers="ab")
    assert ("a binomial is at most 2^m", {"m": "a + b", "d": "a"}) in seen


@pytest.mark.parametrize(
    "term", ["sum(binomial(m, i), i, 1, d)", "sum(binomial(m + i, i), i, 0, d)", "m*d"]
)
def test_another_shape_does_not_match(term):
    assert "Sauer's bound" not in dict(found(term, "1 <= d <= m", integers="dm"))


def test_a_whole_statement_is_found_under_other_letters():
    entry, letters = stated(statement("binomial(d, k) <= 2^d", "0 <= k <= d", integers="dk"))
    assert (entry.name, letters) == ("a binomial is at most 2^m", {"m": Var("d"), "d": Var("k")})
    assert stated(statement("binomial(d, k) <= 2^d", "0 <= k <= d", integers="k")) is None


def test_a_polynomial_claim_reads_none_of_it():
    code = (
        "import pacsym.library.store as store\n"
        "from pacsym.checking.decide import decide\n"
        "from pacsym.checking.verbs import read_record\n"
        "assert decide(read_record({'claim': '2*a*b <= a^2 + b^2'})).status == 'proved'\n"
        "assert not store.lemmas.cache_info().currsize"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
