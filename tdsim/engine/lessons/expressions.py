"""The arithmetic in lessons. It looks like Python, but is only ever walked here, never executed."""

import ast
import math
import operator
import re
from collections.abc import Callable
from functools import lru_cache
from itertools import pairwise
from typing import Any

from tdsim.engine.lessons import quantities_of_control, quantities_of_views  # noqa: F401
from tdsim.engine.lessons.context import PageContext
from tdsim.engine.lessons.quantities import QUANTITIES
from tdsim.model.errors import InputError

PLACEHOLDER = re.compile(r"\{\{([^{}|]+?)(?:\|\s*(\d|%|exact)\s*)?\}\}")

_LONGEST = 1_000
_OPERATORS: dict[type[ast.AST], Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: math.pow,
    ast.USub: operator.neg,
    ast.Not: operator.not_,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
}
_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "abs": abs,
    "min": min,
    "max": max,
    "sqrt": math.sqrt,
    "near": lambda a, b, within=1e-9: abs(a - b) <= within,
    "exact": lambda *numbers: all(_decimals_in(each) <= 3 for each in numbers),
}
_SHIFTS = ("after", "given")  # they evaluate their argument in another scene
_STRUCTURE = (ast.Expression, ast.Constant, ast.BinOp, ast.UnaryOp, ast.BoolOp, ast.Compare)
_ALLOWED = (*_STRUCTURE, ast.IfExp, ast.And, ast.Or, ast.Call, ast.keyword, ast.Name, ast.Load)


@lru_cache(maxsize=1_024)
def parse(expression: str) -> ast.expr:
    """Raises unless it is made of numbers, quoted names, arithmetic and known functions alone."""
    try:
        if len(expression) > _LONGEST:
            raise InputError(f"an expression has at most {_LONGEST:,} characters")
        tree = ast.parse(" ".join(expression.split()), mode="eval")
    except (SyntaxError, RecursionError, MemoryError):
        raise InputError(f"{expression!r} is not an expression") from None
    called = {node.func for node in ast.walk(tree) if isinstance(node, ast.Call)}
    for node in ast.walk(tree):
        if not isinstance(node, (*_ALLOWED, *_OPERATORS)):
            raise InputError(f"{expression!r} may hold only arithmetic, comparisons and functions")
        if isinstance(node, ast.Name) and node not in called:
            raise InputError(f"in {expression!r}, {node.id} needs quotes, or brackets after it")
        if node in called and ast.unparse(node) not in (*QUANTITIES, *_FUNCTIONS, *_SHIFTS):
            raise InputError(f"in {expression!r}, there is no function {ast.unparse(node)}")
    return tree.body


def evaluate(expression: str, context: PageContext) -> Any:
    try:
        return _value(parse(expression), context)
    except (ArithmeticError, LookupError, RecursionError, TypeError, ValueError) as error:
        raise InputError(f"{expression.strip()!r} cannot be worked out: {error}") from error


def fill(text: str, context: PageContext) -> str:
    """`text` with each `{{ expression }}` or `{{ expression | style }}` worked out."""
    return PLACEHOLDER.sub(lambda found: show(evaluate(found[1], context), found[2]), text)


def show(value: object, style: str | None = None) -> str:
    if not isinstance(value, float | int):
        return str(value)
    if not math.isfinite(value):
        return "no number"
    if style == "%":
        return f"{value:z.0%}".replace("-", "−")
    if style == "exact":
        style = str(_decimals_in(value))
    elif style is None:  # two decimals, unless up to three say it exactly
        style = str(decimals if (decimals := _decimals_in(value)) <= 3 else 2)
    return f"{value:z,.{style}f}".replace("-", "−")


def _decimals_in(value: float) -> int:
    """How many it takes to say it exactly; nine at most."""
    return next((d for d in range(9) if abs(round(value, d) - value) < 1e-12), 9)


def _value(node: ast.expr, context: PageContext) -> Any:
    match node:
        case ast.Constant(value=str() as text):
            return text
        case ast.Constant(value=int() | float() as number):
            return float(number)
        case ast.UnaryOp():
            return _OPERATORS[type(node.op)](_value(node.operand, context))
        case ast.BinOp():
            left, right = (float(_value(side, context)) for side in (node.left, node.right))
            return _OPERATORS[type(node.op)](left, right)
        case ast.BoolOp():
            combine = all if isinstance(node.op, ast.And) else any
            return combine(_value(each, context) for each in node.values)
        case ast.Compare():
            sides = pairwise(_value(each, context) for each in (node.left, *node.comparators))
            return all(
                _OPERATORS[type(op)](*pair) for op, pair in zip(node.ops, sides, strict=True)
            )
        case ast.IfExp():
            return _value(node.body if _value(node.test, context) else node.orelse, context)
        case ast.Call():
            return _call(ast.unparse(node.func), node, context)
    raise InputError(f"{ast.unparse(node)} is neither a number nor a name in quotes")


def _call(name: str, call: ast.Call, context: PageContext) -> Any:
    """Keywords change the scene that a function is asked about."""
    changes = {str(each.arg): _value(each.value, context) for each in call.keywords}
    changed = (context.after() if name == "after" else context).given(changes)
    if name in _SHIFTS:
        [argument] = call.args
        return _value(argument, changed)
    arguments = [_value(each, context) for each in call.args]
    return (
        _FUNCTIONS[name](*arguments)
        if name in _FUNCTIONS
        else QUANTITIES[name](changed, *arguments)
    )
