"""One trial of the wide soak: change a claim a little, prove it blind, and attack the proof."""

import json
import re
from collections import Counter
from contextlib import suppress
from functools import cache
from pathlib import Path
from random import Random
from typing import NamedTuple

from pacsym.kernel.errors import InputError, Rejected
from pacsym.kernel.language.parser import DECLARATIONS
from pacsym.kernel.language.terms import Statement, Term, is_scalar
from pacsym.kernel.logic.replay import replay
from pacsym.library.wide.scripts import Line, read_lines
from pacsym.search import models
from pacsym.search.logic.prover import prove
from pacsym.search.logic.pruning import worlds_for
from pacsym.syntax.plain import to_plain
from pacsym.syntax.reading import read_statement

from .finite_oracle import Oracle, Unsure

_CASES = Path(__file__).parents[2] / "tests" / "cases"
_FILES = ("steps", "theorems", "chance", "sums", "analysis", "false-steps", "last-false-steps")
_CHANGES = {
    r"<=": ["<", ">=", "=="],
    r">=": [">", "<=", "=="],
    r"<(?!=)": ["<=", ">"],
    r">(?!=)": [">=", "<", "!="],
    r"==": ["<=", ">=", "<", "!="],
    r"(?<![\w.])\d+(?![\w]|\.\d)": ["0", "1", "2", "3", "4"],
    r" \+ ": [" - ", " + 1 + "],
    r" - ": [" + ", " - 1 - "],
    r"\*": ["/", "*2*"],
    r"\.\.": [" + 1..", " - 1..", "..1 + ", "..-1 + "],
    r"\band\b": ["or", "and not"],
    r"\bor\b": ["and"],
    r"\ball\(": ["any("],
    r"\bany\(": ["all("],
    r"\bsum\(": ["max(", "prod("],
    r"\b(max|min)\(": ["min(", "max("],
    r"\b(abs|sqrt|exp|log)\(": ["(", "abs("],
    r"\b(E|Var)\[": ["E[", "Var[", "E[1 + "],
    r"\[[ijkt]\]": ["[1]", "[2]"],
    r"\^2": ["", "^3"],
    r"\bnonempty\b": ["finite"],
    r"\b(convex|concave|increasing|decreasing)\b": ["convex", "increasing", "function"],
    r"\biid (\w+) ~ \w+": [r"independent \1"],
}
_WORDS = {"E", "Var", "Cov", "Pr", "for", "in", "if", "and", "or", "not", "given", "oo", "e", "pi"}
_DECLARATION = re.compile(rf"(?!let )({'|'.join(DECLARATIONS)}) ")
# What may be put for a variable, or for each entry of a family or value of a random variable.
_TERMS = ("-{}", "{} - 1", "{} + 1", "2*{}", "{}/2", "1/{}", "{}^2", "log({})", "sqrt({})", "0*{}")
_LAW_SHARE = 0.3


class Claim(NamedTuple):
    """`origin` is the place of the case or the law that was changed into it."""

    origin: int
    statement: Statement
    outline: list[Line]


@cache
def _cases():
    lines = (line for name in _FILES for line in _lines(_CASES / f"{name}.jsonl"))
    return [
        ([case["claim"], *case["given"]], case["integers"], []) for case in map(json.loads, lines)
    ]


@cache
def laws():
    """Each as the texts of its claim and givens, its integers and its outline."""
    return [
        (
            [*law.texts("claim"), *law.texts("given")],
            " ".join(law.texts("integers")),
            [step for line in law.block if line.word == "proof" for step in line.block],
        )
        for law in read_lines("\n".join(_lines(Path(__file__).with_name("wide_laws.proofs"))))
    ]


def _lines(path):
    return path.read_text("utf-8").splitlines()


def _changed(text, random):
    places = [(m, new) for old, new in _CHANGES.items() for m in re.finditer(old, text)]
    if not places:
        return text
    match, options = random.choice(places)
    return text[: match.start()] + match.expand(random.choice(options)) + text[match.end() :]


def _instantiated(texts, outline, random):
    """Put a term for a name throughout, which may bring in a pole or lose a sign or integrality."""
    names = re.findall(r"\b[A-Za-z]\w*\b(?!\()", texts[0])
    bound = re.findall(r"\bfor (\w+) in|, (\w+),", " ".join(texts))
    free = sorted(set(names) - {name for pair in bound for name in pair} - _WORDS)
    use = re.compile(rf"\b{random.choice(free or ['x'])}\b(\[[^][]*\])?")
    term = random.choice(_TERMS)

    def put(text):
        if _DECLARATION.match(text):
            return text
        return use.sub(lambda match: f"({term.format(match[0])})", text)

    def throughout(lines):
        return [Line(line.word, put(line.text), throughout(line.block)) for line in lines]

    return list(map(put, texts)), throughout(outline)


def claim_for(seed):
    """A case or a law with one to three changes. A given that is dropped counts as one."""
    random = Random(seed)
    while True:
        is_law = random.random() < _LAW_SHARE
        origin = random.randrange(-len(laws()), 0) if is_law else random.randrange(len(_cases()))
        texts, integers, outline = (laws() if is_law else _cases())[origin]
        texts = list(texts)
        for _ in range(random.choice((1, 1, 2, 3))):
            place = random.choice([0, *range(len(texts))])
            if random.random() < (0.5 if is_law else 0.2):
                texts, outline = _instantiated(texts, outline, random)
            elif place and random.random() < 0.3:
                del texts[place]
            else:
                texts[place] = _changed(texts[place], random)
        with suppress(InputError):
            statement = read_statement(texts[0], texts[1:], integers, "plain")
            if not is_scalar(statement):
                return Claim(origin, statement, outline)


def as_case(statement):
    given = list(map(to_plain, statement.given))
    return {"claim": to_plain(statement.claim), "given": given, "integers": [*statement.integers]}


def _as_text(datum):
    """Terms become text, vectors lists, and a member's name gets an @."""
    if isinstance(datum, Term):
        return to_plain(datum)
    if isinstance(datum, tuple | frozenset):
        return (list if isinstance(datum, tuple) else frozenset)(map(_as_text, datum))
    return f"@{datum}" if isinstance(datum, str) else datum


def finding(case, model):
    """What the independent evaluator makes of the case on the model."""

    def cell(key):
        return key[0], tuple(_as_text(key[1]))

    plain = {
        "values": {cell(key): _as_text(x) for key, x in model.values.items()},
        "others": {name: _as_text(x) for name, x in model.others.items()},
        "tables": [
            (_as_text(weights), {cell(key): _as_text(data) for key, data in columns.items()})
            for weights, columns in model.tables
        ],
        "functions": {
            name: [
                (
                    [(place, sign, _as_text(x)) for place, sign, x in piece.tests],
                    to_plain(piece.constant),
                    [(place, to_plain(slope)) for place, slope in piece.slopes],
                )
                for piece in pieces
            ]
            for name, pieces in model.functions.items()
        },
    }
    try:
        oracle = Oracle(plain, case["given"])
        found = oracle.finding(case["claim"], case["integers"])
    except (Unsure, ArithmeticError, TypeError, ValueError, SyntaxError):
        return "unsure"
    if oracle.is_sampled:
        return f"{found} if sampled"
    return found if oracle.doubt is None else f"{found} by estimates"


def _certificate(statement, outline, effort):
    try:
        return prove(statement, outline, effort=effort, prune=False).certificate
    except InputError:
        if outline:  # It need not fit the changed statement.
            return None
        raise


def run_trial(claim, effort):
    """Counts, the rules that the proof itself used, and whatever went wrong."""
    (_, statement, outline), counts = claim, Counter()
    case, rules, problems = as_case(statement), set(), []
    try:
        certificate = _certificate(statement, outline, effort)
        proved = certificate and replay(certificate)
    except (InputError, Rejected) as error:
        return Counter(["not replayed"]), rules, [{"problem": repr(error), **case}]
    except Exception as error:
        return Counter(["crashed"]), rules, [{"problem": repr(error), **case}]
    counts["proved" if proved else "not proved"] += 1
    # A glance does not ask whether an integral diverges.
    glances = 0.5 if not proved else 10 if "integral" in case["claim"] else 3
    try:
        refuted = models.find_counterexample(statement, models.GLANCE * glances)
    except Exception as error:
        return counts + Counter(["crashed"]), rules, [{"problem": repr(error), **case}]
    if refuted:
        seen = finding(case, refuted.model)
        counts[f"refuted, and the evaluator finds it {seen}"] += 1
        # An estimate can miss that a series or an integral has no value.
        is_denied = seen == "true by estimates" and refuted.finding == "false"
        if proved or is_denied or seen == "true" or seen.startswith("outside"):
            problems.append(f"{'proved and ' * bool(proved)}refuted; the evaluator says {seen}")
    if proved:
        rules = {step["rule"] for step in certificate["steps"]}
        for world in worlds_for(statement):
            seen = finding(case, world.model)
            counts[f"proved, and on a model the evaluator finds it {seen}"] += 1
            fails = seen.removesuffix(" by estimates") in ("false", "undefined")
            if fails or (proved.vacuous and seen == "true"):
                problems.append(f"proved, but {seen} on {world.model}")
    counts.update(["wrong"] * bool(problems))
    return counts, rules, [{"problem": problem, **case} for problem in problems[:1]]
