"""The public names and their arguments, which every later release must keep.

After adding to them on purpose, run this file as a script to record the additions.
"""

import inspect
import json
import pkgutil
import re
from importlib import import_module
from pathlib import Path

import pytest

from pacsym import theory

RECORD = Path(__file__).with_name("public_api.json")
REFERENCE = Path(__file__).parents[1] / "docs" / "site"
THEOREMS = [f"pacsym.theory.{module.name}" for module in pkgutil.iter_modules(theory.__path__)]
MODULES = [
    "pacsym",
    *(f"pacsym.{name}" for name in ("audit", "derivation", "learners", "solving", "theory")),
    *(name for name in THEOREMS if hasattr(import_module(name), "__all__")),
]
# Users receive the other classes as results, so their constructors are free to change.
MADE_BY_USERS = {"Bound", "Derivation", "Distribution", "FiniteClass", "Split", "Table"}
MADE_BY_USERS |= {"Balls", "HalfSpaces", "Intervals", "Rectangles"}
# Shared between pacsym's own modules, and left out of the manual.
INTERNAL = (".coding", ".symbols", "Verdict.point", "Verdict.timeout", "Verdict.statement")
INTERNAL += ("Bound.claim", "Bound.letters", "Finding.must_be_proved", "Report.is_verbose")
INTERNAL += ("Report.documents",)


def arguments(function):
    """The parameters without their types and defaults: `x, y=, *, z=`."""
    bare = [
        each.replace(annotation=each.empty, default=each.empty if each.default is each.empty else 0)
        for each in inspect.signature(function).parameters.values()
        if each.name != "self"
    ]
    return str(inspect.Signature(bare)).replace("=0", "=")


def members(cls):
    own = [base for base in cls.__mro__ if base.__module__.startswith("pacsym")]
    names = {name for base in own for name in (*vars(base), *inspect.get_annotations(base))}
    return {name: getattr(cls, name, None) for name in names if name[0] != "_"}


def describe(module):
    found = []
    for name in import_module(module).__all__:
        item = getattr(import_module(module), name)
        parts = {name: item}
        if inspect.isclass(item):
            parts |= {f"{name}.{key}": member for key, member in members(item).items()}
            parts |= {name: item.__init__} if name in MADE_BY_USERS else {}
        for label, part in parts.items():
            found.append(
                label + (arguments(part) if inspect.isroutine(part) and callable(part) else "")
            )
    return sorted(label for label in found if not label.endswith(INTERNAL))


@pytest.mark.parametrize("module", sorted({*MODULES, *json.loads(RECORD.read_text())}))
def test_the_public_names_are_those_on_record(module):
    assert describe(module) == json.loads(RECORD.read_text())[module]


@pytest.mark.parametrize("module", MODULES)
def test_each_public_function_and_class_is_documented(module):
    items = {name: getattr(import_module(module), name) for name in import_module(module).__all__}
    own = {
        name: item for name, item in items.items() if "pacsym" in getattr(item, "__module__", "")
    }
    assert [name for name, item in own.items() if not item.__doc__] == []


def test_the_reference_lists_each_public_module():
    text = "".join(page.read_text() for page in REFERENCE.glob("*.rst"))
    assert sorted(re.findall(r"automodule:: (\S+)", text)) == sorted(MODULES)


if __name__ == "__main__":
    RECORD.write_text(json.dumps({name: describe(name) for name in MODULES}, indent=1) + "\n")
