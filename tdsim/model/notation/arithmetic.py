"""Works out a formula's printed numbers, as a student with a calculator would."""

import math
from decimal import Decimal

from tdsim.model.notation.formula import WIDER_SPACE

_AS_WORDS = str.maketrans({"−": "-", "[": "[ ", "]": " ]"} | dict.fromkeys("×(){}"))
_NOISE = 1e-7  # of the last digit: a float may fall just short of an exact half


def equation(numbers: str, result: str) -> str:
    return f"{numbers} {stated(numbers, result)}"


def stated(numbers: str, result: str) -> str:
    """The result after '=' if the numbers give it, and after '≈' if their rounding shows."""
    return f"= {result}" if _give(numbers, result) else f"≈{WIDER_SPACE}{result}"


def last_digit(number: str) -> float:
    """What a printed number's last digit is worth."""
    return 10.0 ** int(Decimal(number.replace("−", "-")).as_tuple().exponent)


def _give(numbers: str, result: str) -> bool:
    """Whether the numbers, worked out and rounded to the result's last digit, are the result.

    A half rounds away from zero. What has a gap in it cannot be checked, and stands as it is.
    """
    if "…" in numbers or "–" in numbers + result:
        return True
    result = result.replace("−", "-")
    value = _value_of(numbers)
    miss = (value - float(result)) / last_digit(result) + math.copysign(_NOISE, value)
    return abs(miss) < 0.5


def _value_of(numbers: str) -> float:
    """Of a sum of products. A factor is a number, or such a sum in square brackets."""
    total, product = 0.0, 1.0
    outside: list[tuple[float, float]] = []
    for word in numbers.replace(" / ", "/").translate(_AS_WORDS).split():
        if word in ("+", "-"):
            total, product = total + product, 1.0 if word == "+" else -1.0
        elif word == "[":
            outside.append((total, product))
            total, product = 0.0, 1.0
        elif word == "]":
            inside = total + product
            total, product = outside.pop()
            product *= inside
        else:
            product *= _number(word)
    return total + product


def _number(word: str) -> float:
    if "/" in word:
        above, below = word.split("/")
        return float(above) / float(below)
    base, _, power = word.partition("^")
    return float(base) ** int(power or 1)
