"""What a formula's terms stand for, so that each can take the colour of that thing."""

import re
from enum import StrEnum


class Term(StrEnum):
    """Its value is the control character that opens such a term in a formula."""

    ESTIMATE = "\x11"  # the one that is updated
    NEXT_ESTIMATE = "\x12"  # the one that a target bootstraps from
    REWARD = "\x13"  # or a return
    ERROR = "\x14"
    TRACE = "\x15"


TERM_CLOSES = "\x16"
TERM_MARKS = "".join(Term) + TERM_CLOSES

_SCRIPTS = r"(?:[_^]\{[^}]*\})*"
_SYMBOL = re.compile(rf"\x02.*?\x03|[VQE]′?(?:\([^()]*\))|[RG]{_SCRIPTS}|δ", re.DOTALL)
_TERM_OF_LETTER = {"R": Term.REWARD, "G": Term.REWARD, "δ": Term.ERROR, "E": Term.TRACE}


def as_term(text: str, term: Term) -> str:
    return f"{term}{text}{TERM_CLOSES}"


def with_terms(symbols: str, estimates: Term = Term.ESTIMATE) -> str:
    """Marks the letters that all rules share. V and Q are `estimates`, unless primed."""
    terms = _TERM_OF_LETTER | {"V": estimates, "Q": estimates}

    def marked(match: re.Match[str]) -> str:
        term = terms.get(match[0][0])  # a name has none
        if term is Term.ESTIMATE and "′" in match[0]:
            term = Term.NEXT_ESTIMATE
        return as_term(match[0], term) if term else match[0]

    return _SYMBOL.sub(marked, symbols)
