"""A second reader of the plain syntax, so that the peers and the oracle owe nothing to pacsym's.

A tree is a Fraction, a name, or a tuple (operator or function, *arguments). A relation is
(sign, left, right), with the sign one of <, <=, == and !=.
"""

import ast
import re
from dataclasses import dataclass
from fractions import Fraction

_OPERATORS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "^"}
_SIGNS = {ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "==", ast.NotEq: "!="}
_SPELLINGS = {"ln": "log", "epsilon": "eps", "varepsilon": "eps"}


@dataclass
class Problem:
    claim: list
    given: list
    integers: set
    names: list
    # Whether a given that has no value counts as true.
    junk: bool = False
    functions: tuple = ()

    @classmethod
    def from_case(cls, case):
        claim = read_relations(case["claim"])
        texts = case.get("given", [])
        functions = tuple(text.split()[1] for text in texts if text.startswith("function "))
        given = [r for text in texts if not text.startswith("function ") for r in read_given(text)]
        names = sorted(set().union(*map(variables, claim + given)))
        return cls(claim, given, set(case.get("integers", [])), names, functions=functions)


def read_tree(text):
    return _tree(*_parse(text))


def read_given(text):
    """Its links, or for `all(p for x in Reals if q)` the one tree ("all", x, ("=>", q, p))."""
    if not (found := re.fullmatch(r"all\((.*?)((?: for \w+ in Reals)+)(?: if (.*))?\)", text)):
        return read_relations(text)
    tree = ("and", *read_relations(found[1]))
    tree = ("=>", ("and", *read_relations(found[3])), tree) if found[3] else tree
    for name in re.findall(r"for (\w+)", found[2]):
        tree = ("all", name, tree)
    return [tree]


def read_relations(text):
    """The links of a chain such as "0 < eps < 1"."""
    node, source = _parse(text)
    sides = [_tree(side, source) for side in (node.left, *node.comparators)]
    links = zip((_SIGNS[type(op)] for op in node.ops), sides, sides[1:], strict=False)
    return [
        (sign.replace(">", "<"), right, left) if ">" in sign else (sign, left, right)
        for sign, left, right in links
    ]


def variables(tree):
    if isinstance(tree, Fraction):
        return set()
    if isinstance(tree, str):
        return {tree} - {"e", "pi"}
    if tree[0] == "all":
        return variables(tree[2]) - {tree[1]}
    if tree[0] == "sum":
        return (variables(tree[1]) - {tree[2]}) | variables(tree[3]) | variables(tree[4])
    return set().union(*map(variables, tree[1:]))


def _parse(text):
    """Python's grammar, after marking names so that none is a keyword. Nothing is run."""
    source = re.sub(r"(?<![\w.])[A-Za-z_]", r"_\g<0>", text.strip().replace("^", "**"))
    source = re.sub(r"(?<![<>=!])=(?!=)", "==", source)
    return ast.parse(source, mode="eval").body, source


def _tree(node, source):
    match node:
        case ast.Constant():
            return Fraction(source[node.col_offset : node.end_col_offset])
        case ast.Name(id=name):
            return _SPELLINGS.get(name[1:], name[1:])
        case ast.Call(func=function, args=args):
            return (_tree(function, source), *(_tree(arg, source) for arg in args))
        case ast.UnaryOp(op=sign, operand=operand):
            op, left, right = "-" if isinstance(sign, ast.USub) else "+", Fraction(0), operand
        case _:
            op, left, right = _OPERATORS[type(node.op)], _tree(node.left, source), node.right
    right = _tree(right, source)
    if isinstance(left, Fraction) and isinstance(right, Fraction):
        if op == "/" and right:
            return left / right
        if op in "+-*":
            return {"+": left + right, "-": left - right, "*": left * right}[op]
    return (op, left, right)
