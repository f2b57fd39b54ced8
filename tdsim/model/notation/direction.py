"""Keeps a right-to-left name from reversing the numbers and signs beside it."""

import re
from functools import lru_cache

_LEFT_TO_RIGHT_MARK = "\u200e"  # invisible, and of no width

# Unicode's blocks for Hebrew, Arabic and the other scripts that run from right to left.
_LETTER = r"[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\U00010800-\U00010fff\U0001e800-\U0001efff]"
_WORDS = re.compile(f"{_LETTER}+(?:[ \u200c\u200d]{_LETTER}+)*")


@lru_cache(maxsize=2_000)
def in_order_written(text: str) -> str:
    """For display: each such name reads in its own direction, and the line from left to right."""
    return _WORDS.sub(f"{_LEFT_TO_RIGHT_MARK}\\g<0>{_LEFT_TO_RIGHT_MARK}", text)
