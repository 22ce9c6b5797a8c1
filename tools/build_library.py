"""Prove the lemmas of pacsym/library/topics/, and store their certificates and the index.

    python tools/build_library.py [--all]

A stored proof is kept while its statement stands and it replays; --all proves everything anew.
A lemma is a table, under its name, with these fields:

    claim, given, integers      the statement
    on                          the term that it bounds. The search tries the lemma on each goal
                                that has this term's functions. Without it, it is cited by name
    cost                        of that move, 1 unless stated
    bounds, cases, let          hints for its proof, as `check` takes them
    uses                        earlier lemmas to apply first: [{lemma = "name", x = "2*t"}]
"""

import json
import sys
import tomllib
from dataclasses import replace
from pathlib import Path

from pacsym.kernel.errors import Rejected
from pacsym.kernel.language.parser import parse_formula, parse_term
from pacsym.kernel.language.terms import Statement
from pacsym.kernel.proof.certificate import replay, statement_of
from pacsym.library import store
from pacsym.library.matching import functions_in
from pacsym.search.hints import Hints
from pacsym.search.prove.forms import builder, outer_powers
from pacsym.search.prove.preamble import context_of
from pacsym.search.prove.prover import prove

BUILT = Path(store.BUILT)
TOPICS = BUILT.with_name("topics")
EFFORT = 2


def sources():
    """Each lemma's topic, name and fields, in the order in which they may cite each other."""
    for path in sorted(TOPICS.glob("*.toml")):
        for name, fields in tomllib.loads(path.read_text(encoding="utf-8")).items():
            yield path.stem, name, fields


def statement(fields):
    given = tuple(map(parse_formula, fields.get("given", ())))
    return Statement(parse_formula(fields["claim"]), given, tuple(fields.get("integers", ())))


def index_row(topic, fields):
    triggers = []
    if "on" in fields:
        term = builder(context_of(statement(fields))).term(parse_term(fields["on"]), {})
        triggers = list(dict.fromkeys(a for a, _ in outer_powers(term) if a.args and a.names))
        triggers.sort(key=lambda atom: dict(outer_powers(term))[atom] < 0)
        if set().union(*(atom.names for atom in triggers)) != set(statement(fields).variables):
            sys.exit(f"the functions in {fields['on']} must hold every variable of the lemma")
    return {
        "topic": topic,
        "claim": fields["claim"],
        "given": fields.get("given", []),
        "integers": fields.get("integers", []),
        "triggers": triggers,
        "needs": sorted(set().union(*map(functions_in, triggers))),
        "cost": fields.get("cost", 1),
    }


def hints(fields):
    applications = []
    for use in fields.get("uses", ()):
        lemma = store.lemmas()[use["lemma"]]
        values = {name: parse_term(use.get(name, name)) for name in lemma.statement.variables}
        applications.append((lemma.certificate, values))
    return Hints(
        bounds=tuple(map(parse_formula, fields.get("bounds", ()))),
        substitution={name: parse_term(text) for name, text in fields.get("let", {}).items()},
        cases=tuple(map(parse_formula, fields.get("cases", ()))),
        applications=tuple(applications),
    )


def proved(name, fields):
    """A certificate that only names the lemmas which it cites."""
    attempt = prove(statement(fields), hints(fields), effort=EFFORT)
    if attempt.certificate is None:
        sys.exit(f"{name}: stuck at {attempt.stuck}")
    proof = attempt.certificate
    names = {
        alias: store.stated(statement_of(cited))[0].name
        for alias, cited in proof.pop("lemmas", {}).items()
    }
    for step in proof["steps"]:
        if step.get("lemma") in names:
            step["lemma"] = names[step["lemma"]]
    return proof | {"lemmas": sorted(set(names.values()))} if names else proof


def stands(name):
    try:
        theorem = replay((entry := store.lemmas()[name]).certificate)
    except (KeyError, Rejected):
        return False
    unordered = replace(theorem.statement, integers=entry.statement.integers)
    same_integers = set(theorem.statement.integers) == set(entry.integers)
    return unordered == entry.statement and same_integers and not theorem.vacuous


def write(stem, rows):
    """A lemma a line, so that a change to one shows as one line."""
    lines = ",\n".join(f"{json.dumps(name)}: {json.dumps(row)}" for name, row in rows.items())
    (BUILT / f"{stem}.json").write_text(f"{{\n{lines}\n}}\n", encoding="utf-8")
    store.forget()


def main():
    old = {}
    for path in BUILT.glob("*.json") if "--all" not in sys.argv else ():
        old |= json.loads(path.read_text(encoding="utf-8")) if path.stem != "index" else {}
    index, topics = {}, {}
    write("index", index)
    for topic, name, fields in sources():
        proofs, row = topics.setdefault(topic, {}), index_row(topic, fields)
        if name in old:
            write(topic, proofs | {name: old[name]})
            write("index", index | {name: row})
        if name in old and stands(name):
            proofs[name] = old[name]
        else:
            write("index", index)
            print(f"proving {name}", flush=True)
            proofs[name] = proved(name, fields)
        index[name] = row
        write(topic, proofs)
        write("index", index)
        if not stands(name):
            sys.exit(f"{name}: the kernel did not accept the proof")


if __name__ == "__main__":
    main()
